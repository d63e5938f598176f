/* Runs the command with one fault point failing, and compares it with the clean run. This is the
 * job of a forked worker. */
#pragma once

#include "runner/sweep/sweep.h"

/* `clean_counts` is diff_count_findings of the clean run. The result has the report's entry as
 * "run", the new findings as "symptoms", the "fault", its "replay" command, any "errors", and as
 * "found" a baseline of the run's findings. NULL if it was interrupted. */
json_t *fault_run_perform(struct sweep *sweep, json_t *point, json_t *clean_counts);
