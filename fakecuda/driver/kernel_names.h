/* Which kernels the scenario skips. */
#pragma once

#include <stdbool.h>

bool kernel_is_skipped(const char *symbol);
