/* Holds back signals and thread cancellation. A signal handler that calls exit, or a cancelled
 * thread, would otherwise leave locks held and tables half changed, and the program's destructors
 * call the driver again. The state is per thread; no locking.
 *
 * Blocking signals costs more than most calls do, so it is done only once the program is known to
 * have a handler. Nothing tells us when one is installed, so calls poll for it. Until then
 * tracker/lock.h covers the rare handler that runs inside a call. */
#pragma once

#include "common/util/base.h"

#include <signal.h>

struct interruptions {
    unsigned depth;      /* of nested interruptions_defer calls */
    bool blocks_signals; /* and `program_mask` is what the thread had before */
    bool blocks_cancel;  /* likewise `cancel_state` */
    int cancel_state;
    sigset_t program_mask;
};

/* These pair up, and nest. */
void interruptions_defer(void);
void interruptions_resume(void);

extern bool interruptions_have_handler __attribute__((visibility("hidden")));

/* For a call that takes nanoseconds: defers only if the program has a signal handler, and says
 * whether it did. Cancellation then stays on, so each function below an entry point that reaches a
 * cancellation point, such as open or write, has its own DEFER_INTERRUPTIONS. */
static inline bool interruptions_defer_if_handled(void)
{
    if (__builtin_expect(!__atomic_load_n(&interruptions_have_handler, __ATOMIC_RELAXED), true))
        return false;
    interruptions_defer();
    return true;
}

/* Asks whether the next of the usual signals has a handler, in one system call. */
void interruptions_poll(void);

static inline void interruptions_end_block(const bool *is_deferring)
{
    if (*is_deferring)
        interruptions_resume();
}

/* Defers them until the enclosing block ends. */
#define DEFER_INTERRUPTIONS() \
    __attribute__((cleanup(interruptions_end_block), unused)) const bool is_deferring = \
        (interruptions_defer(), true)

/* Go around a long wait or the program's own code, with no lock held, so that Ctrl-C still works.
 * Cancellation stays off. */
void interruptions_allow_signals(struct interruptions *saved);
void interruptions_restore(const struct interruptions *saved);

/* Runs a callback of the program's from inside a call. */
#define CALL_PROGRAM(statement) \
    do { \
        DEFER_INTERRUPTIONS(); \
        struct interruptions saved; \
        interruptions_allow_signals(&saved); \
        statement; \
        interruptions_restore(&saved); \
    } while (0)

/* Every signal but those that the thread's own faults raise, which cannot wait. */
void interruptions_fill_mask(sigset_t *mask);

/* Adds those of them for which the program has a handler now. It takes many system calls. */
void interruptions_add_handled(sigset_t *mask);
