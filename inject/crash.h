/* Records the stack of a crash in the run's folder. Async-signal-safe; no locking. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The linker and the sanitizers leave this name alone. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __sigaction(int number, const struct sigaction *action, struct sigaction *former);

/* Whether this process belongs to a run, and the signal is one that tells of a crash. */
bool crash_is_watched(int number);

/* Stands for the default action: records the crash, and ends the process with its signal. */
void crash_handle(int number, siginfo_t *info, void *context);

/* Calls a handler of the program's own. The signal is a crash only if the process ends in there. */
void crash_call_handler(const struct sigaction *own, int number, siginfo_t *info, void *context);

/* Whether this thread is inside such a handler. */
bool crash_is_in_handler(void);

/* Call when the process is about to end. */
void crash_note_exit(void);
