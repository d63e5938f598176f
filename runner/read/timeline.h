/* A process's device memory over the run, by creating site, with its faults and refusals. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

void timeline_add(json_t *list, struct reader *reader);
