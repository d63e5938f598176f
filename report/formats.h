/* The files that a report of any kind can be written as. */
#pragma once

#include "core/scenario.h"
#include "report/json.h"

/* As output_check, for each format's path. */
int formats_check(char *const *outputs, struct problem *problem);

int formats_write(enum format format, const char *path, json_t *report, struct problem *problem);
