/* Reads the lines that the frames of Python and Java quote. */
#pragma once

#include "runner/util/json.h"

/* The text of a line, or its number if that can't be read. A relative path starts at `folder`. */
json_t *source_line(const char *path, uint64_t line, const char *folder);
