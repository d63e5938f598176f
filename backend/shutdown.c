#include "backend/shutdown.h"

#include "backend/inflight.h"
#include "common/util/clock.h"
#include "tracker/callbacks.h"
#include "tracker/teardown.h"

#include <stdlib.h>
#include <unistd.h>

#define PATIENCE_MS 60000
#define GATED_PATIENCE_MS 500

static bool armed, begun, gave_up;
static _Thread_local bool armed_here;
static long gates;

/* Returns whether pocl came to rest. */
static bool wait_for_commands(bool only_for_callbacks)
{
    uint64_t start = clock_ms(), last_busy = start;

    while (backend_is_running() && (!only_for_callbacks || callbacks_are_awaited())) {
        enum inflight_state before = inflight_state();
        callbacks_settle(true); /* these may enqueue more */
        if (before == INFLIGHT_DONE && inflight_state() == INFLIGHT_DONE)
            break;
        if (before == INFLIGHT_RUNNING || !__atomic_load_n(&gates, __ATOMIC_RELAXED))
            last_busy = clock_ms();
        if (clock_ms() - start > PATIENCE_MS || clock_ms() - last_busy > GATED_PATIENCE_MS)
            return false;
        usleep(200);
    }
    return true;
}

static void drain(void)
{
    __atomic_store_n(&begun, true, __ATOMIC_RELAXED);
    gave_up = gave_up || !wait_for_commands(false);
    callbacks_settle(true);
}

void shutdown_await_callbacks(void)
{
    if (callbacks_running_here())
        return;
    wait_for_commands(true);
    callbacks_settle(true);
}

static void drain_on_main_thread(void *unused)
{
    (void)unused;
    drain();
}

void shutdown_arm(void)
{
    if (armed_here)
        return;
    armed_here = true;
    teardown_run_first(drain_on_main_thread);
    if (!__atomic_exchange_n(&armed, true, __ATOMIC_RELAXED)) {
        atexit(drain);
        process_at_end(drain);
    }
}

bool shutdown_has_begun(void)
{
    return __atomic_load_n(&begun, __ATOMIC_RELAXED);
}

void shutdown_count_gates(int change)
{
    __atomic_add_fetch(&gates, change, __ATOMIC_RELAXED);
}
