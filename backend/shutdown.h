/* Lets pocl finish its work when the program exits. Its threads compile kernels with LLVM, and
 * crash if they are still at it when LLVM's destructors run; and the callbacks of unfinished
 * commands may hold the last releases. No locking. */
#pragma once

#include <stdbool.h>

#define SHUTDOWN_NOTE "pocl cannot compile a kernel once the program has begun to exit"

/* Registers the exit handlers. Call it before each command, with no lock held: a thread's first
 * call takes the dynamic linker's lock. */
void shutdown_register(void);

/* The first build registers destructors of LLVM's, which the wait must precede. */
void shutdown_register_after_build(void);

/* Whether exit has begun, after which pocl cannot compile. */
bool shutdown_has_begun(void);

/* Counts the user events that are not set: commands behind them may never finish. */
void shutdown_count_unset_events(int change);
