/* Allocation that exits with an error if memory runs out. The command may do that; a driver, which
 * runs in the user's process, may not. */
#pragma once

#include "common/util/base.h"

#include <stdarg.h>

_Noreturn void give_up_for_memory(void);

static inline void must_hold(bool succeeded)
{
    if (!succeeded)
        give_up_for_memory();
}

static inline void *must_have(void *allocated)
{
    must_hold(allocated);
    return allocated;
}

/* As asprintf and vasprintf. The result is to be freed. */
char *must_print(const char *format, ...) PRINTF_LIKE(1, 2);
char *must_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
