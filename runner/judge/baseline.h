/* A baseline: the findings that a project knows about, each under its key with how many are
 * allowed. An empty object is an empty baseline. docs/suppressions.md describes the file. */
#pragma once

#include "common/util/problem.h"
#include "runner/util/json.h"

#define BASELINE_ANY_NUMBER INT64_MAX

/* NULL on failure. */
json_t *baseline_read(const char *path, struct problem *problem);
int baseline_write(json_t *baseline, const char *path, struct problem *problem);

/* The table from each key to how many are allowed; borrowed. */
json_t *baseline_lines(const json_t *baseline);

/* In the first format a sweep's lines did not name the failed call, so any line may be one. */
bool baseline_is_first_format(const json_t *baseline);

/* The key that the finding has in this baseline, or else would get; to be freed. */
char *baseline_find_key(const json_t *baseline, json_t *finding, const char *type);

/* A table of how many findings the report has under each such key, known ones included. */
json_t *baseline_count(const json_t *baseline, json_t *report);

/* A baseline that allows exactly this report's findings. Entries that are "(*)" in `old` stay so,
 * and so do its lines for a sweep. */
json_t *baseline_of(json_t *report, json_t *old);

/* Moves the findings that it allows to "known", and lists its unused entries. It leaves the lines
 * for a sweep alone. */
void baseline_apply(json_t *baseline, json_t *report);
