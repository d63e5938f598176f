/* Repeats a sweep's command, here or as a command line for the user. */
#pragma once

#include "runner/sweep/sweep.h"

/* Runs the command once more, in the background. */
json_t *sweep_run_again(struct sweep *sweep, struct outcome *outcome);

/* The `decoygpu run` command line that reproduces a run: the sweep's options and this one, with a
 * timeout if the run `hangs`. */
json_t *sweep_replay(const struct sweep *sweep, enum option option, const char *value, bool hangs);
