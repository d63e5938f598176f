/* A process's device memory over the run, by creating site, with its faults and refusals. */
#pragma once

#include "report/json.h"
#include "report/reader.h"

void timeline_add(json_t *list, struct reader *reader);
