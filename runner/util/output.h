/* Writes a file whole or not at all. "-" is the standard output. */
#pragma once

#include "common/util/problem.h"

#include <stdio.h>

/* Whether output_write is likely to work, so that a long run is not wasted. `path` may be NULL. */
int output_check(const char *path, struct problem *problem);

typedef bool output_writer(FILE *file, void *content);
int output_write(const char *path, output_writer *writer, void *content, struct problem *problem);
