/* Runs the program's callbacks on a thread of our own, so that a synchronisation can wait for those
 * that are due: a callback often makes the last release. Has its own lock, which is taken last and
 * never held while a watch's functions run. */
#pragma once

#include "common/util/base.h"

#include <sys/queue.h>

#define USUAL_STACK_SIZE ((size_t)8 << 20)

/* Embedded in whatever is waiting, which sets the two functions. */
struct watch {
    /* If it returns false, callbacks_wake(id) must follow once the answer may have changed. */
    bool (*is_due)(struct watch *watch);
    /* Called once, and may free the watch. */
    void (*run)(struct watch *watch);
    size_t id;
    bool is_woken;
    TAILQ_ENTRY(watch) in_all, in_woken;
};

void callbacks_add(struct watch *watch);

/* Has a watch, or every watch, asked again. Any thread may call these, with any lock held. It is
 * harmless if the watch has run already. */
void callbacks_wake(size_t id);
void callbacks_wake_all(void);

/* For a synchronisation: waits until all that is due has run. It gives up on a callback that seems
 * to wait for the caller, and sooner each time. */
void callbacks_wait(void);

/* The same for an exit or an assertion: it asks every watch, and does not give up sooner for having
 * done so before. It waits no longer than `timeout_ms`. */
void callbacks_drain(uint64_t timeout_ms);

bool callbacks_are_pending(void);
bool callbacks_running_here(void);

/* Starts a detached thread with a stack of the usual size and every signal blocked: the program's
 * handlers belong on the program's threads. */
bool callbacks_start_thread(void *(*body)(void *));
