#include "backend/shutdown.h"

#include "backend/compiler.h"
#include "backend/inflight.h"
#include "backend/linker.h"
#include "backend/threads.h"
#include "common/util/clock.h"
#include "tracker/callbacks.h"
#include "tracker/hooks.h"
#include "tracker/interruptions.h"
#include "tracker/teardown.h"

#include <stdlib.h>
#include <unistd.h>

#define TIMEOUT_MS 60000
#define SIGNAL_TIMEOUT_MS 500  /* for exit in a signal handler: the user wants it to end now */
#define STALLED_TIMEOUT_MS 500 /* while nothing runs, and a user event may be the reason */
#define POLL_US 200

static bool is_registered, has_begun, gave_up;
static _Thread_local bool is_registered_here;
static long unset_events;

/* Returns whether pocl became idle. */
static bool wait_for_commands(bool at_exit, uint64_t timeout_ms)
{
    uint64_t start = clock_ms(), last_busy = start;

    while (backend_is_running() && (at_exit || callbacks_are_pending())) {
        enum inflight_state before = inflight_state();
        bool is_building = at_exit && compiler_is_busy();
        callbacks_drain(timeout_ms); /* these may enqueue more */
        if (before == INFLIGHT_DONE && !is_building && inflight_state() == INFLIGHT_DONE)
            break;
        if (before == INFLIGHT_RUNNING || is_building ||
            !__atomic_load_n(&unset_events, __ATOMIC_RELAXED))
            last_busy = clock_ms();
        if (clock_ms() - start > timeout_ms || clock_ms() - last_busy > STALLED_TIMEOUT_MS)
            return false;
        struct interruptions saved;
        linker_help();
        interruptions_allow_signals(&saved);
        usleep(POLL_US);
        interruptions_restore(&saved);
    }
    return true;
}

static void drain(void)
{
    DEFER_INTERRUPTIONS();
    uint64_t timeout_ms = stack_is_in_signal_handler() ? SIGNAL_TIMEOUT_MS : TIMEOUT_MS;

    __atomic_store_n(&has_begun, true, __ATOMIC_RELAXED);
    gave_up = gave_up || !wait_for_commands(true, timeout_ms);
    if (gave_up || backend_is_awaited()) /* the CUDA driver lists no commands */
        threads_abandon();
    if (!gave_up || timeout_ms == TIMEOUT_MS)
        callbacks_drain(timeout_ms);
}

/* The same wait in mid-run, but only while some callback has yet to run. */
static void wait_for_callbacks(void)
{
    if (callbacks_running_here())
        return;
    wait_for_commands(false, TIMEOUT_MS);
    callbacks_drain(TIMEOUT_MS);
}

static void drain_on_main_thread(void *unused)
{
    (void)unused;
    if (!compiler_is_busy() && !backend_is_awaited() && backend_is_running() &&
        inflight_state() == INFLIGHT_DONE && !stack_is_in_signal_handler())
        compiler_finish_releases(); /* without a cache, pocl removes a program's files then */
    drain();
}

void shutdown_register(void)
{
    if (is_registered_here)
        return;
    is_registered_here = true;
    teardown_run_first(drain_on_main_thread);
    if (!__atomic_exchange_n(&is_registered, true, __ATOMIC_RELAXED)) {
        atexit(drain);
        process_at_end(drain);
        __atomic_store_n(&hooks.wait_for_callbacks, wait_for_callbacks, __ATOMIC_RELEASE);
    }
}

void shutdown_register_after_build(void)
{
    static bool is_done;

    if (!__atomic_exchange_n(&is_done, true, __ATOMIC_RELAXED))
        atexit(drain);
}

bool shutdown_has_begun(void)
{
    return __atomic_load_n(&has_begun, __ATOMIC_RELAXED);
}

void shutdown_count_unset_events(int change)
{
    __atomic_add_fetch(&unset_events, change, __ATOMIC_RELAXED);
}
