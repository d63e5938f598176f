/* Adds to a variable that is a list with colons. */
#pragma once

void variable_prepend(const char *name, const char *item);
void variable_append(const char *name, const char *item);
