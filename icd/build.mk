icd_sources = \
	icd/absent.c \
	icd/answer.h \
	icd/arguments.c \
	icd/buffer.c \
	icd/buffer_commands.c \
	icd/build.c \
	icd/command.c icd/command.h \
	icd/context.c icd/context.h \
	icd/device.c icd/device.h \
	icd/device_info.c \
	icd/dispatch.c icd/dispatch.h \
	icd/event.c icd/event.h \
	icd/handle.c icd/handle.h \
	icd/image.c icd/image.h \
	icd/image_commands.c \
	icd/image_format.c icd/image_format.h \
	icd/kernel.c icd/kernel.h \
	icd/launch.c \
	icd/mapping.c icd/mapping.h \
	icd/markers.c \
	icd/mem.c icd/mem.h \
	icd/platform.c icd/platform.h \
	icd/program.c icd/program.h \
	icd/queue.c icd/queue.h \
	icd/sampler.c icd/sampler.h \
	icd/shim.h \
	icd/svm.c icd/svm.h \
	icd/trace.c icd/trace.h \
	icd/vendor.c

noinst_LTLIBRARIES += libdecoygpu-icd.la
libdecoygpu_icd_la_SOURCES = icd/shim.c
libdecoygpu_icd_la_LDFLAGS = $(plugin) $(with_core) -Wl,-rpath,'$$ORIGIN'
libdecoygpu_icd_la_DEPENDENCIES = libdecoygpu.la

noinst_DATA += vendors/decoygpu.icd
CLEANFILES += vendors/decoygpu.icd

vendors/decoygpu.icd: Makefile
	$(AM_V_GEN)$(MKDIR_P) vendors && echo "$(abs_builddir)/.libs/libdecoygpu-icd.so" > $@

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/vendors"
	echo "$(libdir)/libdecoygpu-icd.so" > "$(DESTDIR)$(pkgdatadir)/vendors/decoygpu.icd"
	chmod 644 "$(DESTDIR)$(pkgdatadir)/vendors/decoygpu.icd"

uninstall-local:
	rm -f "$(DESTDIR)$(pkgdatadir)/vendors/decoygpu.icd"
