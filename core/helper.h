/* How a driver speaks from inside someone else's program: a line on stderr, or a question to the
 * decoygpu command, which keeps DWARF and JSON readers out of this process. Questions are
 * asked under the core lock. */
#pragma once

#include "core/base.h"

const char *helper_path(void);

/* Runs the command with `arguments`, which end with NULL, and with `input` as its stdin unless that
 * is negative. Returns the one byte that it writes to stdout, or a negative errno. The answer is
 * not an exit status because the program may reap or ignore its children. */
int helper_ask(const char *const *arguments, int input);

void helper_say(const char *format, ...) PRINTF_LIKE(1, 2);
