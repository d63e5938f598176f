/* Adds to an environment variable that holds a colon-separated list. */
#pragma once

void variable_prepend(const char *name, const char *item);
void variable_append(const char *name, const char *item);
