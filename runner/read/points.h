/* Lists the call sites at which a sweep can inject a fault. The sweep plans its runs from the list,
 * and then removes it from the report. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

void points_add(json_t *list, struct reader *reader);
