/* Commands as a user would type them. */
#pragma once

#include "runner/util/json.h"

/* The line is ASCII or UTF-8, with no control character. To be freed. */
char *shell_line(const json_t *words);

/* An argument list that runs these words. JSON cannot hold bytes that are not UTF-8, so a command
 * with any goes through bash. */
json_t *shell_command(char *const *words);
