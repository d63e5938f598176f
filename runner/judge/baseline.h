/* A baseline: the findings that a project knows about. In memory it is an object from each key to
 * how many are allowed. docs/suppressions.md describes the file. */
#pragma once

#include "common/util/problem.h"
#include "runner/util/json.h"

/* NULL on failure. */
json_t *baseline_read(const char *path, struct problem *problem);
int baseline_write(json_t *baseline, const char *path, struct problem *problem);

/* A baseline that allows exactly this report's findings. Entries that are "(*)" in `old` stay so.
 */
json_t *baseline_of(json_t *report, json_t *old);
/* Lets each entry of `found` allow any number if it does in `old`. */
void baseline_keep_open_ended(json_t *found, json_t *old);

/* Moves the findings that it allows to "known", and lists its unused entries. */
void baseline_apply(json_t *baseline, json_t *report);
