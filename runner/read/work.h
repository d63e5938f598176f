/* Sums what each kernel has done. The memory search compares runs by it, and then removes it from
 * the report. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* Adds to a table from each kernel's name to its "launches" and "threads". */
void work_add(json_t *table, const struct reader *reader);
