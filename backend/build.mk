backend_sources = \
	backend/backend.c backend/backend.h \
	backend/inflight.c backend/inflight.h \
	backend/open.c \
	backend/shutdown.c backend/shutdown.h \
	backend/threads.c backend/threads.h
