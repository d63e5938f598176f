/* The state of a sweep. It runs the command once with no fault (the clean run), and then once for
 * each fault point. docs/sweep.md describes its report. */
#pragma once

#include "runner/run/supervisor.h"
#include "runner/sweep/input.h"
#include "runner/sweep/settings.h"

struct sweep {
    const struct options *options;
    struct sweep_settings settings;
    struct scenario scenario; /* a shallow copy, adjusted for the runs after the clean one */
    struct input input;
    json_t *report, *clean;
    json_t *sites, *tasks; /* of the clean run; see pools.h */
    json_t *clean_counts;  /* its diff_count_findings */
    json_t *baseline;      /* NULL without one */
    const char *baseline_path;
    bool updates_baseline;
    uint64_t clean_ms; /* how long the clean run took */
    uint64_t limit_ms; /* the timeout of a run that shares its core with no other */
    int interrupted;   /* by this signal */
};
