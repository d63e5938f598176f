backend_sources = \
	backend/backend.c backend/backend.h \
	backend/cache.c backend/cache.h \
	backend/compiler.c backend/compiler.h \
	backend/failure.c backend/failure.h \
	backend/inflight.c backend/inflight.h \
	backend/linker.c backend/linker.h \
	backend/open.c backend/open.h \
	backend/shutdown.c backend/shutdown.h \
	backend/stack.c backend/stack.h \
	backend/threads.c backend/threads.h \
	backend/wait.c backend/wait.h
