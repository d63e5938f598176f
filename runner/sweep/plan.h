/* Chooses a sweep's fault points from the call sites of its clean run. A point is one pass through
 * one site; docs/sweep.md says which passes are chosen. */
#pragma once

#include "runner/sweep/sweep.h"

/* Returns this shard's points, as the report's "runs" before they have an outcome. One may also
 * have a "fallback" rule and a "looser" one. Sets the report's "planned" and "plan". */
json_t *plan_make(const struct sweep *sweep);

/* Takes out of a point what only its run needs. */
void plan_drop_hints(json_t *point);
