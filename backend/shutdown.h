/* Brings pocl to rest when the program exits. Its threads compile kernels with LLVM, and crash if
 * they are still at it when LLVM's destructors run; and the callbacks of unfinished commands may
 * hold the last releases. Any thread may call these. */
#pragma once

#include <stdbool.h>

#define SHUTDOWN_NOTE "pocl cannot compile a kernel once the program has begun to exit"

/* Call it before each command. */
void shutdown_arm(void);

/* The same wait in mid-run, but only while some callback has yet to run. */
void shutdown_await_callbacks(void);

/* Whether exit has begun, after which pocl cannot compile. */
bool shutdown_has_begun(void);

/* Counts the user events that are not set: commands behind them may never finish. */
void shutdown_count_gates(int change);
