/* Holds back signals and thread cancellation until a call into a driver ends. A handler that calls
 * exit, or a cancelled thread, would otherwise leave locks held and tables half changed, and the
 * program's destructors call the driver again. The state is per thread; no locking. */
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

static inline void interruptions_end_block(const bool *unused)
{
    (void)unused;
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

/* Every signal but those that the thread's own faults raise, which cannot wait. */
void interruptions_fill_mask(sigset_t *mask);

/* Adds those of them for which the program has a handler now. It takes many system calls. */
void interruptions_add_handled(sigset_t *mask);
