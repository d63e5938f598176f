#include "tracker/callbacks.h"

#include "common/util/clock.h"
#include "tracker/process.h"

#include <pthread.h>
#include <signal.h>

#define FULL_PATIENCE_MS 2000
#define PATIENCE_DIVISOR 4

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t poked = PTHREAD_COND_INITIALIZER, progressed = PTHREAD_COND_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static _Thread_local bool is_dispatcher;

static struct state {
    struct watch *added, **added_end;
    size_t unfinished;
    uint64_t pokes, pokes_served, runs;
    unsigned timeouts;
    bool has_thread;
} state = {.added_end = &state.added};

/* Returns how many ran, and leaves the others in the list. */
static size_t run_due(struct watch **list)
{
    size_t ran = 0;

    while (*list) {
        struct watch *watch = *list;
        if (!watch->is_due(watch)) {
            list = &watch->next;
            continue;
        }
        *list = watch->next;
        watch->run(watch);
        __atomic_add_fetch(&state.runs, 1, __ATOMIC_RELAXED);
        ran++;
    }
    return ran;
}

static void *dispatch(void *unused)
{
    struct watch *waiting = NULL;

    is_dispatcher = true;
    pthread_setname_np(pthread_self(), "decoygpu-calls");
    pthread_mutex_lock(&lock);
    for (;;) {
        while (state.pokes_served == state.pokes && !state.added)
            pthread_cond_wait(&poked, &lock);
        uint64_t pokes = state.pokes;
        struct watch **end = &waiting;
        while (*end)
            end = &(*end)->next;
        *end = state.added;
        state.added = NULL;
        state.added_end = &state.added;
        pthread_mutex_unlock(&lock);
        size_t ran = run_due(&waiting);
        pthread_mutex_lock(&lock);
        __atomic_sub_fetch(&state.unfinished, ran, __ATOMIC_RELEASE);
        if (!ran) /* otherwise those may have made more due */
            state.pokes_served = pokes;
        else
            state.pokes++;
        pthread_cond_broadcast(&progressed);
    }
    return unused;
}

/* The parent runs the callbacks that it registered. */
static void in_forked_child(void)
{
    state = (struct state){.added_end = &state.added};
    pthread_cond_init(&poked, NULL);
    pthread_cond_init(&progressed, NULL);
    pthread_mutex_init(&lock, NULL);
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_forked_child);
}

bool callbacks_start_thread(void *(*body)(void *))
{
    sigset_t all, before;
    pthread_t thread;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, NULL, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    return started;
}

void callbacks_add(struct watch *watch)
{
    pthread_once(&once, watch_forks);
    pthread_mutex_lock(&lock);
    watch->next = NULL;
    *state.added_end = watch;
    state.added_end = &watch->next;
    __atomic_add_fetch(&state.unfinished, 1, __ATOMIC_RELEASE);
    state.has_thread = state.has_thread || callbacks_start_thread(dispatch);
    bool has_thread = state.has_thread;
    pthread_cond_signal(&poked);
    pthread_mutex_unlock(&lock);
    if (!has_thread)
        process_internal_error("cannot start a thread for the program's callbacks");
}

void callbacks_poke(void)
{
    if (!__atomic_load_n(&state.unfinished, __ATOMIC_ACQUIRE))
        return;
    pthread_mutex_lock(&lock);
    state.pokes++;
    pthread_cond_signal(&poked);
    pthread_mutex_unlock(&lock);
}

void callbacks_settle(bool at_exit)
{
    if (!__atomic_load_n(&state.unfinished, __ATOMIC_ACQUIRE) || is_dispatcher)
        return;
    pthread_mutex_lock(&lock);
    uint64_t wanted = ++state.pokes, patience = FULL_PATIENCE_MS;
    for (unsigned i = 0; i < state.timeouts && patience >= PATIENCE_DIVISOR && !at_exit; i++)
        patience /= PATIENCE_DIVISOR;
    pthread_cond_signal(&poked);
    while (state.has_thread && state.unfinished && state.pokes_served < wanted) {
        uint64_t runs = __atomic_load_n(&state.runs, __ATOMIC_RELAXED);
        struct timespec deadline = clock_span(clock_ms() + patience + 1);
        if (pthread_cond_clockwait(&progressed, &lock, CLOCK_MONOTONIC, &deadline) != 0 &&
            runs == __atomic_load_n(&state.runs, __ATOMIC_RELAXED)) {
            state.timeouts++;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

bool callbacks_are_awaited(void)
{
    return __atomic_load_n(&state.unfinished, __ATOMIC_ACQUIRE);
}

bool callbacks_running_here(void)
{
    return is_dispatcher;
}
