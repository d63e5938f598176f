/* Groups the objects that a process left alive, and works out which of them hold which. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* Adds the direct groups to one list and the indirect ones to the other, the largest first. Each
 * gets the number after `*last_id`. */
void leaks_add(json_t *direct, json_t *indirect, struct reader *reader, uint64_t *last_id);
