/* The scanner is a short-lived process that shares the program's memory, but not its signal
 * handlers or descriptors. It can so stop the program's threads, and survive a bad pointer. Those
 * threads may hold any lock, so code in the scanner takes none and does not call malloc. */
#pragma once

#include "common/util/base.h"

#include <ucontext.h>

/* Runs `work` in the scanner while this thread waits. Returns whether it ran to its end. The caller
 * holds the tracker lock. */
bool scanner_run(void (*work)(void));

/* The rest is for `work`. */
_Noreturn void scanner_give_up(void);

/* Gives up unless it is called again within this time; 0 for never. */
void scanner_set_deadline(unsigned seconds);

/* False if a fault ended `step`. Calls don't nest. */
bool scanner_try(void (*step)(void *), void *data);

/* Runs `step` in a signal handler, and lets it change the handler's context, which is never
 * resumed. A fault ends it. */
void scanner_try_in_handler(void (*step)(ucontext_t *, void *), void *data);

typedef uintptr_t __attribute__((may_alias)) any_word;

static inline uintptr_t word_at(uintptr_t address)
{
    return *(const any_word *)address;
}

#define WORD sizeof(uintptr_t)
