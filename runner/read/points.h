/* The sites at which a sweep can fail a call. The sweep takes them out of the report again. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

void points_add(json_t *list, struct reader *reader);
