/* Writes the file of --trace. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* After account_add, which puts the readers in order. A failure becomes an error of the report. */
void trace_write(json_t *report, const char *path, const struct reader *readers, size_t count);
