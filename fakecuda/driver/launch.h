/* Kernel launches. */
#pragma once

#include "fakecuda/driver/stream.h"

/* Checks a launch for this context, and makes an operation with its own copy of the arguments. */
int launch_prepare(struct operation *operation, const struct kernel_parameters *given,
                   struct context *context);

/* Its turn has come, directly or in a graph. Gives it its `run`. The caller has seen to
 * jit_compile. */
int launch_issue(struct operation *operation);
