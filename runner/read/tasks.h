/* A thread pool runs a task on whichever thread is free, the one that submitted it included. So
 * only the task's own frames are the same from run to run. */
#pragma once

#include "runner/util/json.h"

/* How many frames lie inside the innermost frame of a well-known pool, such as OpenMP's or TBB's;
 * the stack's whole depth if it has none. */
size_t task_depth(json_t *stack);
