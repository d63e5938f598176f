noinst_LTLIBRARIES += libreport.la
libreport_la_SOURCES = \
	report/account.c report/account.h report/baseline.c report/baseline.h report/crashes.c \
	report/crashes.h report/demangle.c report/demangle.h report/excuses.c report/excuses.h \
	report/expectations.c report/expectations.h report/formats.c report/formats.h \
	report/github.c report/github.h report/growth.c report/growth.h report/html.c \
	report/html.h report/incidents.c report/incidents.h report/json.c report/json.h \
	report/junit.c report/junit.h report/leaks.c report/leaks.h report/markup.c \
	report/markup.h report/notices.c report/notices.h report/output.c report/output.h \
	report/plot.c report/plot.h report/points.c report/points.h report/print.c report/print.h \
	report/reader.c report/reader.h report/render.c report/render.h report/render_entry.c \
	report/render_entry.h report/render_sweep.c \
	report/render_sweep.h report/scripts.c report/scripts.h report/shell.c report/shell.h \
	report/show.c report/show.h report/sites.c report/sites.h report/symbols.c \
	report/symbols.h report/timeline.c report/timeline.h report/trace.c report/trace.h \
	report/verdict.c report/verdict.h
libreport_la_LIBADD = libcommon.la $(REPORT_LIBS)

noinst_PROGRAMS += decoygpu
decoygpu_SOURCES = \
	cli/commands.h cli/descendants.c cli/descendants.h cli/describe_ledger.c cli/doctor.c \
	cli/env.c cli/folder.c cli/folder.h cli/held_signals.h cli/host_leaks.c cli/host_leaks.h \
	cli/installation.c cli/installation.h cli/judge_ledger.c cli/main.c cli/match_frames.c \
	cli/profiles.c cli/report.c cli/run.c cli/scenario_files.c cli/scenario_files.h \
	cli/selftest.c cli/selftest.h cli/sweep.c cli/test.c cli/trial.c cli/trial.h \
	cli/validate.c cli/variables.c cli/variables.h cli/vendors.c cli/vendors.h sweep/attempt.c \
	sweep/attempt.h sweep/findings.c sweep/findings.h sweep/input.c sweep/input.h \
	sweep/memory.c sweep/plan.c sweep/plan.h sweep/points.c sweep/repeat.c sweep/settings.c \
	sweep/settings.h sweep/shards.c sweep/shards.h sweep/sweep.h sweep/symptoms.c \
	sweep/symptoms.h sweep/workers.c sweep/workers.h
decoygpu_LDADD = libreport.la
