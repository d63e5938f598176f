/* --memory-search: bisects for the least device memory with which the command passes, and does
 * all its work on the GPU. */
#pragma once

#include "runner/sweep/sweep.h"

/* Completes the report, except for its verdict. */
void sweep_memory(struct sweep *sweep);
