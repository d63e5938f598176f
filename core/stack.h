/* Records the caller's stack in the ledger, once for each distinct stack. Callers hold the core
 * lock. */
#pragma once

#include "core/ledger_format.h"

/* `frame` is __builtin_dwarf_cfa() of the entry point that the program called. The stack starts at
 * the program's own frame, and leaves out the loader and the C runtime's start-up. 0 on failure. */
cell_id stack_capture(const void *frame);

void stack_forget(void);
