/* The runner's part in --host-leaks: it puts LeakSanitizer in every process. */
#pragma once

#include "common/util/problem.h"

/* Finds liblsan.so. */
int host_leaks_prepare(struct problem *problem);

/* Call in the forked child, after host_leaks_prepare has succeeded. `place` is the folder of our
 * preloaded libraries, with its final slash. */
void host_leaks_enter(const char *place);
