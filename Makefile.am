ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(YAML_CFLAGS) $(REPORT_CFLAGS) $(CHECK_CFLAGS) \
	-DBINDIR='"$(bindir)"' -DLIBDIR='"$(libdir)"' -DPKGLIBDIR='"$(pkglibdir)"'
# Stacks start inside our entry points, so those need unwind tables whatever CFLAGS says.
unsanitized = -std=gnu11 -pthread -fvisibility=hidden -fasynchronous-unwind-tables $(WARNINGS)
AM_CFLAGS = $(unsanitized) -fno-plt $(SANITIZER)

bin_PROGRAMS =
lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
noinst_DATA =
privatedir = $(pkglibdir)
private_DATA =
check_PROGRAMS =
CLEANFILES =
EXTRA_DIST = autogen.sh quickstart tools LICENSE README.md debian examples python

dist_pkgdata_DATA = schemas/report.schema.json schemas/scenario.schema.json

include core/build.mk
include icd/build.mk
include fakecuda/build.mk
include inject/build.mk
include testapi/build.mk
include cli/build.mk
include man/build.mk
include tests/build.mk

# One library holds the ledger and every driver, and stays loaded once it is in a process.
lib_LTLIBRARIES += libdecoygpu.la libdecoygpu-icd.la
libdecoygpu_la_SOURCES = $(runtime_sources) $(backend_sources) $(icd_sources) $(cuda_sources) \
	$(testapi_sources) $(patch_sources)
libdecoygpu_la_LIBADD = $(device_code) libcommon.la -lm
libdecoygpu_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -Wl,-z,defs \
	-Wl,--version-script=$(srcdir)/libdecoygpu.map
EXTRA_libdecoygpu_la_DEPENDENCIES = libdecoygpu.map
EXTRA_DIST += libdecoygpu.map
