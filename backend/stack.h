/* Runs pocl's start and its compiler on a large stack, since the program's threads may have tiny
 * ones. No locking. */
#pragma once

#include <stdbool.h>

/* Calls `work` on this thread: it may hold the dynamic linker's lock, which another thread would
 * wait for. The program's signal handlers wait until `work` returns. Calls may nest. */
void backend_on_large_stack(void (*work)(void *), void *data);

bool backend_is_on_large_stack(void);

/* Whether this thread is in a constructor or destructor that the dynamic linker has called. */
bool backend_is_in_linker(void);
