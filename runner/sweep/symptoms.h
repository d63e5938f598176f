/* What a run with a fault shows that the clean run does not. */
#pragma once

#include "runner/judge/verdict.h"
#include "runner/util/json.h"

/* Lists the run's crashes and any hang as findings, and drops what is only their result. `fault` is
 * the site of the call that was failed, or NULL. */
void symptoms_list_endings(json_t *report, json_t *fault, struct outcome outcome);

/* How often each site has a finding, by key; those in the baseline too. */
json_t *symptoms_count(json_t *report);

/* The findings beyond `usual`, each with its "type", its "entry", and two keys: "site" for where it
 * is, and "cause" for the part of that which the fault has to do with. */
json_t *symptoms_find(json_t *report, json_t *usual, json_t *fault);
