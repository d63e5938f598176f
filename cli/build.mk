noinst_LTLIBRARIES += libreport.la
libreport_la_SOURCES = \
	report/account.c report/account.h report/baseline.c report/baseline.h report/crashes.c \
	report/crashes.h report/demangle.c report/demangle.h report/excuses.c report/excuses.h \
	report/expectations.c report/expectations.h report/growth.c report/growth.h \
	report/incidents.c report/incidents.h report/json.c report/json.h report/leaks.c \
	report/leaks.h report/output.c report/output.h report/print.c report/print.h \
	report/reader.c report/reader.h report/render.c report/render.h report/scripts.c \
	report/scripts.h report/sites.c report/sites.h report/symbols.c report/symbols.h \
	report/trace.c report/trace.h report/verdict.c report/verdict.h
libreport_la_LIBADD = libcommon.la $(REPORT_LIBS)

bin_PROGRAMS += decoygpu
decoygpu_SOURCES = \
	cli/commands.h cli/descendants.c cli/descendants.h cli/describe_ledger.c cli/doctor.c \
	cli/env.c cli/folder.c cli/folder.h cli/host_leaks.c cli/host_leaks.h cli/installation.c \
	cli/installation.h cli/judge_ledger.c cli/main.c cli/match_frames.c cli/profiles.c \
	cli/report.c cli/run.c cli/scenario_files.c cli/scenario_files.h cli/selftest.c \
	cli/selftest.h cli/test.c cli/trial.c cli/trial.h cli/validate.c cli/variables.c \
	cli/variables.h cli/vendors.c cli/vendors.h
decoygpu_LDADD = libreport.la
