/* Joins the reports of a sweep's shards. */
#pragma once

#include "common/util/problem.h"
#include "runner/util/json.h"

bool shards_is_shard(const json_t *report);

/* The report of the whole sweep, in which a missing shard is an error. NULL if the reports, which
 * came from these paths, don't belong together. */
json_t *shards_merge(json_t *reports, char *const *paths, struct problem *problem);
