pkglib_LTLIBRARIES += libdecoygpu-inject.la
libdecoygpu_inject_la_SOURCES = inject/inject.c core/ending.c
libdecoygpu_inject_la_LDFLAGS = -module -avoid-version
