/* A process's device memory over time, by creating site, with its injected faults and refused
 * allocations. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

void timeline_add(json_t *list, struct reader *reader);
