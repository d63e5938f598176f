/* Sees a crash behind the program's own signal handler, which may print a backtrace and exit. Each
 * such handler is called through one of ours, which the program cannot see. */
#include "common/util/base.h"
#include "inject/crash.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

/* A program that is compiled as strict C gets the second when it calls the first. */
#define HOOKED(X) X(signal) X(__sysv_signal) X(sigaction) X(_exit) X(_Exit) X(quick_exit)

#define DECLARE(name) static __typeof__(&(name)) next_##name;
#define FIND(name) next_##name = (__typeof__(&(name)))dlsym(RTLD_NEXT, #name);

HOOKED(DECLARE)

static struct sigaction own_actions[NSIG];

/* Early, since dlsym is not for signal handlers. */
__attribute__((constructor)) static void find_next(void)
{
    if (next_quick_exit)
        return;
    HOOKED(FIND)
}

static void relay(int number, siginfo_t *info, void *context)
{
    static const struct sigaction last = {.sa_sigaction = crash_handle,
                                          .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction own = own_actions[number];

    if ((unsigned)own.sa_flags & SA_RESETHAND)
        __sigaction(number, &last, NULL);
    crash_call_handler(&own, number, info, context);
}

/* Puts ours in front of the handler that was just set. A handler that restores the default action
 * is about to raise its signal again, so the crash is recorded then. */
static void wrap(int number)
{
    struct sigaction action;

    if (!crash_is_watched(number) || __sigaction(number, NULL, &action) < 0 ||
        action.sa_handler == SIG_IGN || action.sa_sigaction == relay ||
        action.sa_sigaction == crash_handle)
        return;
    if (action.sa_handler != SIG_DFL) {
        own_actions[number] = action;
        action.sa_sigaction = relay;
    } else if (crash_is_in_handler()) {
        action.sa_sigaction = crash_handle;
    } else {
        return;
    }
    action.sa_flags |= SA_SIGINFO;
    __sigaction(number, &action, NULL);
}

static void unwrap(int number, struct sigaction *former)
{
    if (former->sa_sigaction != relay)
        return;
    former->sa_sigaction = own_actions[number].sa_sigaction;
    if (!(own_actions[number].sa_flags & SA_SIGINFO))
        former->sa_flags &= ~SA_SIGINFO;
}

static sighandler_t after_signal(int number, sighandler_t result)
{
    struct sigaction former = {.sa_handler = result};

    if (result != SIG_ERR) {
        unwrap(number, &former);
        wrap(number);
    }
    return former.sa_handler;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

EXPORTED int sigaction(int number, const struct sigaction *action, struct sigaction *former)
{
    find_next();
    int result = next_sigaction(number, action, former);
    if (result == 0 && former)
        unwrap(number, former);
    if (result == 0 && action)
        wrap(number);
    return result;
}

EXPORTED sighandler_t signal(int number, sighandler_t handler)
{
    find_next();
    return after_signal(number, next_signal(number, handler));
}

EXPORTED sighandler_t __sysv_signal(int number, sighandler_t handler)
{
    find_next();
    return after_signal(number, next___sysv_signal(number, handler));
}

EXPORTED void _exit(int status)
{
    find_next();
    crash_note_exit();
    next__exit(status);
    __builtin_unreachable();
}

EXPORTED void _Exit(int status)
{
    find_next();
    crash_note_exit();
    next__Exit(status);
    __builtin_unreachable();
}

EXPORTED void quick_exit(int status)
{
    find_next();
    crash_note_exit();
    next_quick_exit(status);
    __builtin_unreachable();
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

__attribute__((destructor)) static void at_exit(void)
{
    crash_note_exit();
}
