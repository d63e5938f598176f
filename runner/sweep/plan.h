/* Chooses a sweep's fault points from the call sites of its clean run. A point is one pass through
 * one site: the first, the second or the last, or with --every-call any. */
#pragma once

#include "runner/sweep/settings.h"
#include "runner/util/json.h"

/* Returns this shard's points, as the report's "runs" before they have an outcome. One may also
 * have a "fallback" rule. Sets the report's "planned" and "plan". */
json_t *plan_make(json_t *report, json_t *sites, const struct sweep_settings *settings);
