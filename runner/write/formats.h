/* The files that a report of any kind can be written as. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/util/json.h"

/* As output_check, for each format's path. */
int formats_check(char *const *outputs, struct problem *problem);

int formats_write(enum format format, const char *path, json_t *report, struct problem *problem);
