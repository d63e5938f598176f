#include "backend/shutdown.h"

#include "backend/inflight.h"
#include "core/callbacks.h"
#include "core/clock.h"

#include <stdlib.h>
#include <unistd.h>

#define PATIENCE_MS 60000
#define GATED_PATIENCE_MS 500

/* What C++ uses for thread_local destructors: exit() runs them before any other handler. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);
extern void *__dso_handle __attribute__((visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool armed, begun, gave_up;
static _Thread_local bool armed_here;
static long gates;

static void drain(void)
{
    uint64_t start = clock_ms();

    __atomic_store_n(&begun, true, __ATOMIC_RELAXED);
    while (backend_is_running() && !gave_up) {
        bool was_done = inflight_all_done();
        callbacks_settle(true); /* these may enqueue more */
        if (was_done && inflight_all_done())
            return;
        gave_up = clock_ms() - start >
                  (__atomic_load_n(&gates, __ATOMIC_RELAXED) ? GATED_PATIENCE_MS : PATIENCE_MS);
        usleep(200);
    }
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
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(drain_on_main_thread, NULL, &__dso_handle);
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
