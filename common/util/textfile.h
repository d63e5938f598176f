/* Reads a text file however an editor saved it: UTF-8 or UTF-16, with or without a byte order mark,
 * with any line ends. No locking. */
#pragma once

#include "common/util/problem.h"

/* The contents as UTF-8 with "\n" line ends, to be freed; NULL on failure. */
char *textfile_read(const char *path, size_t size_limit, struct problem *problem);

/* Is given each trimmed line that is neither blank nor a # comment. */
typedef int line_reader(void *target, char *line, struct problem *problem);

/* A failure of `reader` gets the file, line and column in front. */
int textfile_read_lines(const char *path, line_reader *reader, void *target,
                        struct problem *problem);
