/* Allocation that exits with an error if memory runs out. The command may do that; a driver, which
 * runs in the user's process, may not. */
#pragma once

#include "common/util/base.h"

#include <stdarg.h>

_Noreturn void exit_out_of_memory(void);

static inline void must_succeed(bool succeeded)
{
    if (!succeeded)
        exit_out_of_memory();
}

static inline void *must_have(void *allocated)
{
    must_succeed(allocated);
    return allocated;
}

/* As asprintf and vasprintf. The result is to be freed. */
char *must_format(const char *format, ...) PRINTF_LIKE(1, 2);
char *must_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
