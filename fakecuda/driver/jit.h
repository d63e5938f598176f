/* Compiles each kernel before its first launch. Callers hold the CUDA lock. */
#pragma once

#include "fakecuda/driver/function.h"

/* False once it is compiled or has failed to, and for one that the scenario skips. */
bool jit_is_needed(const struct function *function);

/* Lets go of the lock meanwhile, so the caller must look at its handles again. Returns an error
 * only if memory runs out; a kernel that cannot run is left to jit_check. */
int jit_compile(const struct function *function);

/* Reports a kernel that failed to compile, and returns the error for that; otherwise 0. */
int jit_check(const struct function *function);

/* Whether some thread is compiling. */
bool jit_is_busy(void);
