#include "tracker/callbacks.h"

#include "common/util/array.h"
#include "common/util/clock.h"
#include "tracker/interruptions.h"
#include "tracker/process.h"

#include <pthread.h>
#include <signal.h>

#define BLOCKED_TIMEOUT_MS 2000
#define TIMEOUT_DIVISOR 4

/* A wake may come a moment after the program has seen the event complete, so while there are no
 * more watches than this, each pass asks all of them, oldest first. With more, that would make a
 * long queue quadratic. */
#define FEW_WATCHES 32

TAILQ_HEAD(watches, watch);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t requested = PTHREAD_COND_INITIALIZER, progressed = PTHREAD_COND_INITIALIZER;
static _Thread_local bool is_dispatcher;

static struct state {
    struct watches all, woken;
    struct slot {
        struct watch *watch;
        size_t next_free;
    } * slots; /* by id */
    size_t slot_count, slot_room, first_free;
    size_t pending;
    uint64_t requests, requests_served, runs;
    unsigned timeouts;
    bool has_thread, asks_all;
} state;

static void request_pass(void)
{
    state.requests++;
    pthread_cond_signal(&requested);
}

static void mark_woken(struct watch *watch)
{
    if (!watch->is_woken)
        TAILQ_INSERT_TAIL(&state.woken, watch, in_woken);
    watch->is_woken = true;
}

static void unmark_woken(struct watch *watch)
{
    if (watch->is_woken)
        TAILQ_REMOVE(&state.woken, watch, in_woken);
    watch->is_woken = false;
}

/* The caller holds the lock, which is released meanwhile. */
static void run_if_due(struct watch *watch)
{
    unmark_woken(watch);
    pthread_mutex_unlock(&lock);
    bool is_due = watch->is_due(watch);
    pthread_mutex_lock(&lock);
    if (!is_due)
        return;
    unmark_woken(watch);
    TAILQ_REMOVE(&state.all, watch, in_all);
    state.slots[watch->id] = (struct slot){.next_free = state.first_free};
    state.first_free = watch->id;
    pthread_mutex_unlock(&lock);
    watch->run(watch);
    pthread_mutex_lock(&lock);
    state.runs++;
    __atomic_sub_fetch(&state.pending, 1, __ATOMIC_RELEASE);
}

static void *dispatch(void *unused)
{
    is_dispatcher = true;
    pthread_setname_np(pthread_self(), "decoygpu-calls");
    pthread_mutex_lock(&lock);
    for (;;) {
        while (state.requests_served == state.requests)
            pthread_cond_wait(&requested, &lock);
        uint64_t requests = state.requests, runs = state.runs;
        struct watch *watch =
            state.asks_all || state.pending <= FEW_WATCHES ? TAILQ_FIRST(&state.all) : NULL;
        for (state.asks_all = false; watch; watch = TAILQ_NEXT(watch, in_all)) {
            unmark_woken(watch);
            mark_woken(watch);
        }
        while (!TAILQ_EMPTY(&state.woken))
            run_if_due(TAILQ_FIRST(&state.woken));
        if (runs == state.runs) /* otherwise those may have made more due */
            state.requests_served = requests;
        pthread_cond_broadcast(&progressed);
    }
    return unused;
}

/* Also for a forked child: the parent runs the callbacks that it registered. */
static void reset(void)
{
    state = (struct state){.first_free = SIZE_MAX};
    TAILQ_INIT(&state.all);
    TAILQ_INIT(&state.woken);
    pthread_cond_init(&requested, NULL);
    pthread_cond_init(&progressed, NULL);
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void set_up(void)
{
    reset();
    pthread_atfork(NULL, NULL, reset);
}

bool callbacks_start_thread(void *(*body)(void *))
{
    sigset_t all, before;
    pthread_attr_t attributes;
    pthread_t thread;
    size_t size = 0;

    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &size);
    pthread_attr_setstacksize(&attributes, max_u64(size, USUAL_STACK_SIZE));
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&thread, &attributes, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

static bool assign_id(struct watch *watch)
{
    if (state.first_free != SIZE_MAX) {
        watch->id = state.first_free;
        state.first_free = state.slots[watch->id].next_free;
    } else if (array_reserve(&state.slots, &state.slot_room, state.slot_count + 1,
                             sizeof *state.slots)) {
        watch->id = state.slot_count++;
    } else {
        return false;
    }
    state.slots[watch->id].watch = watch;
    return true;
}

void callbacks_add(struct watch *watch)
{
    pthread_mutex_lock(&lock);
    state.has_thread = state.has_thread || callbacks_start_thread(dispatch);
    const char *failure = !state.has_thread   ? "cannot start a thread for the program's callbacks"
                          : !assign_id(watch) ? NO_HOST_MEMORY
                                              : NULL;
    if (!failure) {
        TAILQ_INSERT_TAIL(&state.all, watch, in_all);
        mark_woken(watch);
        __atomic_add_fetch(&state.pending, 1, __ATOMIC_RELEASE);
        request_pass();
    }
    pthread_mutex_unlock(&lock);
    if (failure)
        process_internal_error(failure);
}

void callbacks_wake(size_t id)
{
    pthread_mutex_lock(&lock);
    if (id < state.slot_count && state.slots[id].watch) {
        mark_woken(state.slots[id].watch);
        request_pass();
    }
    pthread_mutex_unlock(&lock);
}

void callbacks_wake_all(void)
{
    pthread_mutex_lock(&lock);
    state.asks_all = true;
    request_pass();
    pthread_mutex_unlock(&lock);
}

/* The caller holds the lock. Gives up at `end_ms`, or when no watch has run for `blocked_ms`. */
static void wait_for_pass(uint64_t blocked_ms, uint64_t end_ms)
{
    DEFER_INTERRUPTIONS();
    request_pass();
    for (uint64_t wanted = state.requests; state.pending && state.requests_served < wanted;) {
        uint64_t runs = state.runs;
        struct timespec deadline = clock_span(min_u64(clock_ms() + blocked_ms + 1, end_ms));
        if (pthread_cond_clockwait(&progressed, &lock, CLOCK_MONOTONIC, &deadline) != 0 &&
            (runs == state.runs || clock_ms() >= end_ms)) {
            state.timeouts++;
            break;
        }
    }
}

void callbacks_wait(void)
{
    uint64_t blocked_ms = BLOCKED_TIMEOUT_MS;

    if (!callbacks_are_pending() || is_dispatcher)
        return;
    pthread_mutex_lock(&lock);
    for (unsigned i = 0; i < state.timeouts && blocked_ms >= TIMEOUT_DIVISOR; i++)
        blocked_ms /= TIMEOUT_DIVISOR;
    wait_for_pass(blocked_ms, UINT64_MAX);
    pthread_mutex_unlock(&lock);
}

void callbacks_drain(uint64_t timeout_ms)
{
    if (!callbacks_are_pending() || is_dispatcher)
        return;
    pthread_mutex_lock(&lock);
    state.asks_all = true;
    wait_for_pass(BLOCKED_TIMEOUT_MS, clock_ms() + timeout_ms);
    pthread_mutex_unlock(&lock);
}

bool callbacks_are_pending(void)
{
    return __atomic_load_n(&state.pending, __ATOMIC_ACQUIRE);
}

bool callbacks_running_here(void)
{
    return is_dispatcher;
}
