/* How a driver speaks from inside someone else's program: a line on stderr, or a question to the
 * decoygpu command, which keeps DWARF and JSON readers out of this process. Questions are
 * asked under the tracker lock. */
#pragma once

#include "common/util/base.h"
#include "common/util/locate.h"

/* One of our files, to be freed; or NULL. Needs no lock. */
char *helper_locate(enum place place, const char *name);

const char *helper_path(void);

/* Runs the command with `arguments`, which end with NULL, and with a copy of the ledger as its
 * stdin if that is asked for. Returns the number on the first line of its stdout, or a negative
 * errno; not an exit status, because the program may reap or ignore its children. `*text`, unless
 * `text` is NULL, gets the lines that follow, to be freed. */
long helper_ask(const char *const *arguments, bool with_ledger, char **text);

void helper_say(const char *format, ...) PRINTF_LIKE(1, 2);
