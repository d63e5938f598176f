/* Compares a run that had a fault with the clean run, which had none. */
#pragma once

#include "runner/util/json.h"

/* A table of how many findings each site has, including those that the baseline allows. */
json_t *diff_count_findings(json_t *report);

/* The findings beyond `clean_counts`, which a sweep's report lists as a run's "symptoms". Each has
 * its "type", the finding as "entry", and two hashes to group it by: "site", of its whole stack,
 * and "cause", of the frames that it does not share with the failed call `fault`. */
json_t *diff_new_findings(json_t *report, json_t *clean_counts, json_t *fault);
