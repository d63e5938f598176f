/* Runs the program's callbacks on a thread of our own, so that a synchronisation can wait for those
 * that are due: a callback often makes the last release. Has its own lock, which is taken last and
 * never held while a watch is asked or run. */
#pragma once

#include "common/util/base.h"

/* Embedded in whatever is waiting. `run` is called once, and may free it. */
struct watch {
    struct watch *next;
    bool (*is_due)(struct watch *watch);
    void (*run)(struct watch *watch);
};

/* Watches that are due together run in the order in which they were added. */
void callbacks_add(struct watch *watch);

/* Says that something may have become due. Any thread may call it, with any lock held. */
void callbacks_poke(void);

/* Waits until all that is due has run. It gives up on a callback that seems to wait for the caller,
 * and less patiently each time unless `at_exit`. */
void callbacks_settle(bool at_exit);

bool callbacks_are_awaited(void);
bool callbacks_running_here(void);

/* Starts a detached thread with every signal blocked: the program's handlers belong on the
 * program's threads. */
bool callbacks_start_thread(void *(*body)(void *));
