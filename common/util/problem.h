/* An error message on its way to the user, built from the inside out: the parser gives the cause
 * and its callers put the place in front. No locking. */
#pragma once

#include "common/util/base.h"

struct problem {
    char text[2048];
};

/* All return -EINVAL, so that a failure is one statement. */
int problem_set(struct problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
int problem_prefix(struct problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
int problem_append(struct problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
int problem_no_memory(struct problem *problem);
