/* The fat binaries, kernels and variables that nvcc's code registers as a program starts. A fat
 * binary is read only when something in it is used, and is never the program's leak. */
#pragma once

#include "fakecuda/driver/module.h"

/* The CUkernel for a kernel's host stub. */
int registry_kernel(const void *stub, struct function **kernel);

/* Where a variable is in the current context. */
int registry_variable(const void *shadow, address *start, size_t *size);
