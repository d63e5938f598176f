/* The file formats of a report. To add one, give it an `enum format`, an option and a scenario key
 * in common/scenario, and a row in `writers`. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/util/json.h"

/* As output_check, for each format's path. */
int formats_check(char *const *outputs, struct problem *problem);

int formats_write(enum format format, const char *path, json_t *report, struct problem *problem);

/* Writes each format that has a path, and returns the exit status. A file that cannot be written
 * becomes an error of the report. */
int formats_write_all(json_t *report, char *const *outputs);
