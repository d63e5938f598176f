/* Blocks signals so that they can be taken with sigtimedwait, and restores the former state. */
#pragma once

#include <signal.h>

struct held_signals {
    sigset_t set, former_mask;
    struct sigaction former_child_action;
};

/* Blocks `set`, which has SIGCHLD. An ignored SIGCHLD would leave no child to wait for. */
static inline void signals_hold(struct held_signals *held)
{
    sigprocmask(SIG_BLOCK, &held->set, &held->former_mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &held->former_child_action);
}

static inline void signals_restore(const struct held_signals *held)
{
    sigaction(SIGCHLD, &held->former_child_action, NULL);
    sigprocmask(SIG_SETMASK, &held->former_mask, NULL);
}
