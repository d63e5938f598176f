#include "tracker/interruptions.h"

#include "tracker/lock.h"
#include "tracker/modules.h"

#define CALLS_PER_POLL 512

static const int usual_signals[] = {SIGINT,  SIGTERM, SIGALRM, SIGHUP,    SIGQUIT, SIGUSR1, SIGUSR2,
                                    SIGPIPE, SIGCHLD, SIGPROF, SIGVTALRM, SIGXCPU, SIGIO};

bool interruptions_have_handler;
static _Thread_local struct thread {
    struct interruptions now;
    unsigned calls;
} this_thread;

/* The runner's crash recorder has handlers too, which never call exit. */
static bool look_for_handler(int number)
{
    struct sigaction action;
    bool is_handled = sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
                      action.sa_handler != SIG_IGN &&
                      !modules_is_ours((uintptr_t)action.sa_handler);

    if (is_handled)
        __atomic_store_n(&interruptions_have_handler, true, __ATOMIC_RELAXED);
    return is_handled;
}

/* The first time, it asks about all of them. */
void interruptions_poll(void)
{
    static unsigned polls;

    if (__atomic_load_n(&interruptions_have_handler, __ATOMIC_RELAXED))
        return;
    unsigned turn = __atomic_fetch_add(&polls, 1, __ATOMIC_RELAXED);
    for (size_t i = 0; i < COUNT_OF(usual_signals); i++)
        if (!turn || i == turn % COUNT_OF(usual_signals))
            look_for_handler(usual_signals[i]);
}

void interruptions_fill_mask(sigset_t *mask)
{
    static const int faults[] = {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGSYS};

    sigfillset(mask);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigdelset(mask, faults[i]);
}

void interruptions_add_handled(sigset_t *mask)
{
    sigset_t deferrable;

    interruptions_fill_mask(&deferrable);
    for (int number = 1; number < NSIG; number++)
        if (sigismember(&deferrable, number) == 1 && look_for_handler(number))
            sigaddset(mask, number);
}

static void block_signals(sigset_t *before)
{
    sigset_t blocked;

    interruptions_fill_mask(&blocked);
    pthread_sigmask(SIG_BLOCK, &blocked, before);
}

void interruptions_defer(void)
{
    struct thread *thread = &this_thread;
    struct interruptions *now = &thread->now;

    if (!now->depth) {
        if (thread->calls++ % CALLS_PER_POLL == 0)
            interruptions_poll();
        bool blocks_signals = __atomic_load_n(&interruptions_have_handler, __ATOMIC_RELAXED);
        if (blocks_signals)
            block_signals(&now->program_mask);
        now->blocks_signals = blocks_signals;
        now->blocks_cancel = !IS_ONLY_THREAD;
        if (now->blocks_cancel)
            pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &now->cancel_state);
    }
    now->depth++;
}

void interruptions_resume(void)
{
    struct interruptions *now = &this_thread.now;

    if (--now->depth)
        return;
    if (now->blocks_cancel)
        pthread_setcancelstate(now->cancel_state, NULL);
    if (now->blocks_signals)
        pthread_sigmask(SIG_SETMASK, &now->program_mask, NULL);
}

void interruptions_allow_signals(struct interruptions *saved)
{
    struct interruptions *now = &this_thread.now;

    *saved = *now;
    now->depth = 0;
    if (saved->depth && saved->blocks_signals)
        pthread_sigmask(SIG_SETMASK, &saved->program_mask, NULL);
}

void interruptions_restore(const struct interruptions *saved)
{
    if (saved->depth && saved->blocks_signals)
        block_signals(NULL);
    this_thread.now = *saved;
}
