/* Compares a run that had a fault with the clean run, which had none. */
#pragma once

#include "runner/sweep/sweep.h"

/* A table of how many findings each site has, including those that the baseline allows. */
json_t *diff_count_findings(const struct sweep *sweep, json_t *report);

/* The findings beyond the clean run's, which a sweep's report lists as a run's "symptoms". Each has
 * its "type", the finding as "entry", the "count" that is new, and two hashes to group it by:
 * "site", of its stack, and "cause", of the frames that led to it when `fault` failed. */
json_t *diff_new_findings(const struct sweep *sweep, json_t *report, json_t *fault);
