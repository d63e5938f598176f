/* A sweep in progress, which the files of this folder share. docs/sweep.md describes its report. */
#pragma once

#include "runner/run/trial.h"
#include "runner/sweep/input.h"
#include "runner/sweep/settings.h"

struct sweep {
    const struct options *options;
    struct sweep_settings settings;
    struct scenario scenario; /* for the runs after the clean one; it owns nothing */
    struct input input;
    json_t *report, *clean;
    json_t *baseline; /* NULL without one */
    const char *baseline_path;
    bool updates_baseline;
    uint64_t limit_ms; /* of a run that has the machine to itself */
    int interrupted;   /* by this signal */
};
