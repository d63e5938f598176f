/* How a driver speaks from inside someone else's program. No locking. */
#pragma once

#include "common/util/base.h"

/* One line on the standard error, after "decoygpu: ". */
void message_print(const char *format, ...) PRINTF_LIKE(1, 2);
