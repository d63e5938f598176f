/* Applies a baseline to what a sweep finds. A line allows a number for all the failed calls that
 * fit its names together, so it is settled when every run is in. */
#pragma once

#include "runner/sweep/sweep.h"

/* In a worker: notes in each of a run's new findings which lines may allow it. */
void known_mark(const struct sweep *sweep, json_t *report, json_t *findings, json_t *fault);

/* Takes what the baseline allows out of the "symptoms" of these results of fault_run_perform. If
 * the sweep `is_whole`, it then updates the baseline, or lists its unused lines. */
void known_settle(const struct sweep *sweep, json_t *results, bool is_whole);
