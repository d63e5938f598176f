#include "backend/backend.h"

#include "backend/linker.h"
#include "backend/open.h"
#include "backend/stack.h"
#include "tracker/incident.h"

#include <unistd.h>

#define POLL_US 500

/* The thread that claims the start does it, and others poll. They do not sleep on a lock, since one
 * may be in a constructor, whose help the start then needs. */
static pid_t starting_process;
static enum { UNFINISHED, STARTED, FAILED } state;
static unsigned started_epoch;
static struct problem failure;

static bool is_started(void)
{
    return __atomic_load_n(&state, __ATOMIC_ACQUIRE) == STARTED;
}

static void start(void *unused)
{
    struct pocl_library library;
    struct problem problem;
    int result = backend_load(&library, &problem);
    pid_t starter = 0, self = getpid();

    (void)unused;
    if (__atomic_compare_exchange_n(&starting_process, &starter, self, false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED)) {
        started_epoch = process.epoch;
        if (result == 0)
            result = backend_open(&library, &process.setup, &problem);
        if (result < 0)
            failure = problem;
        __atomic_store_n(&state, result == 0 ? STARTED : FAILED, __ATOMIC_RELEASE);
    }
    while (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == UNFINISHED) {
        if (starter != self)
            process_fail("the program forked while another thread was starting pocl");
        linker_help();
        usleep(POLL_US);
    }
}

bool backend_start_for_queries(void)
{
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == UNFINISHED)
        backend_on_large_stack(start, NULL);
    if (!is_started())
        process_internal_error(failure.text);
    return is_started();
}

bool backend_is_running(void)
{
    return is_started() && started_epoch == process.epoch;
}

bool backend_start(struct call *call)
{
    if (backend_is_running())
        return true;
    if (!backend_start_for_queries())
        process_fail(failure.text);
    if (!backend_is_running())
        incident_report_misuse(call, MISUSE_USE_AFTER_FORK, NULL);
    return backend_is_running();
}
