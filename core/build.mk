# What the command shares with the drivers.
noinst_LTLIBRARIES += libcommon.la
libcommon_la_SOURCES = \
	api/catalog.c api/catalog.h api/cuda_attributes.h api/cuda_driver_calls.h \
	api/cuda_errors.h api/cuda_runtime_calls.h api/nvml_calls.h api/opencl_attributes.h \
	api/opencl_calls.h api/opencl_headers.h api/opencl_traced_calls.h core/array.h core/base.h \
	core/clock.h core/cores.h core/crash_format.h core/document.c core/document.h \
	core/ending.c core/ending.h core/expect.c core/expect.h core/ledger_format.h core/locate.c \
	core/locate.h core/map.c core/map.h core/misuse.h core/names.c core/names.h core/options.c \
	core/options.h core/problem.c core/problem.h core/profile.c core/profile.h \
	core/profile_cuda.c core/quantity.c core/quantity.h core/rule.c core/rule.h \
	core/scenario.c core/scenario.h core/setup.c core/setup.h core/signals.c core/signals.h \
	core/suppression.c core/suppression.h core/text.c core/text.h core/textfile.c \
	core/textfile.h core/vendor.c core/vendor.h
nodist_libcommon_la_SOURCES = core/shipped_profiles.c
libcommon_la_LIBADD = $(YAML_LIBS)

# What runs only inside the program under test.
runtime_sources = \
	core/budget.c core/budget.h core/call.c core/call.h core/callbacks.c core/callbacks.h \
	core/fault.c core/fault.h core/growth.c core/growth.h core/helper.c core/helper.h \
	core/history.c core/history.h core/host_leaks.c core/host_leaks.h core/incident.c \
	core/incident.h core/interpreter.c core/interpreter.h core/ledger.c core/ledger.h \
	core/loads.c core/loads.h core/lock.c core/lock.h core/marks.c core/marks.h core/modules.c \
	core/modules.h core/object.c core/object.h core/points.c core/points.h core/pool.c \
	core/pool.h core/process.c core/process.h core/ranges.c core/ranges.h core/sanitizer.c \
	core/sanitizer.h core/scope.c core/scope.h core/stack.c core/stack.h core/stack_memo.c \
	core/stack_memo.h core/standalone.c core/standalone.h core/storage.c core/storage.h \
	core/teardown.c core/teardown.h core/timeline.c core/timeline.h core/trace.c core/trace.h

backend_sources = \
	backend/backend.c backend/backend.h backend/inflight.c backend/inflight.h backend/open.c \
	backend/shutdown.c backend/shutdown.h backend/threads.c backend/threads.h

profilesdir = $(pkgdatadir)/profiles
dist_profiles_DATA = scenarios/profiles/generic.yaml scenarios/profiles/gt640.yaml \
	scenarios/profiles/h100.yaml

core/shipped_profiles.c: core/embed-profiles $(dist_profiles_DATA)
	$(AM_V_GEN)$(MKDIR_P) core && \
	(cd $(srcdir) && $(SHELL) core/embed-profiles $(dist_profiles_DATA)) > $@.new && mv $@.new $@

CLEANFILES += core/shipped_profiles.c
EXTRA_DIST += core/embed-profiles
