/* Runs and judges one point, in a process of its own. */
#pragma once

#include "runner/sweep/sweep.h"

/* `usual` is the clean run's symptoms_count. The result has the "run" for the report, and what the
 * sweep gathers from it: "symptoms", "fault", "replay", "errors", and "found" for a baseline. NULL
 * if it was interrupted. */
json_t *attempt_point(struct sweep *sweep, json_t *point, json_t *usual);
