/* The runner's part in --host-leaks: it puts LeakSanitizer in every process. */
#pragma once

#include "common/util/problem.h"

/* Finds the library. */
int host_leaks_prepare(struct problem *problem);

/* For the child, after a host_leaks_prepare that succeeded. `place` is that of our preloads. */
void host_leaks_enter(const char *place);
