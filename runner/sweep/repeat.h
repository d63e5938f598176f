/* Repeats a sweep's command, here or as a command line for the user. */
#pragma once

#include "runner/sweep/sweep.h"

/* Runs the command once more, unattended. */
json_t *sweep_run_again(struct sweep *sweep, struct outcome *outcome);

/* The `decoygpu run` command that repeats a run, which had this option beside the sweep's own. */
json_t *sweep_replay(const struct sweep *sweep, enum option option, const char *value, bool hangs);
