#include "backend/backend.h"

#include "tracker/incident.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static enum { UNTRIED, STARTING, STARTED, FAILED } state;
static unsigned started_epoch;
static struct problem failure;

static bool is_started(void)
{
    return __atomic_load_n(&state, __ATOMIC_ACQUIRE) == STARTED;
}

static void in_forked_child(void)
{
    pthread_mutex_init(&lock, NULL);
    if (state == STARTING) {
        problem_set(&failure, "the program forked while another thread was starting pocl");
        state = FAILED;
    }
}

bool backend_start_for_queries(void)
{
    if (is_started())
        return true;
    pthread_mutex_lock(&lock);
    if (state == UNTRIED) {
        __atomic_store_n(&state, STARTING, __ATOMIC_RELAXED);
        pthread_atfork(NULL, NULL, in_forked_child);
        started_epoch = process.epoch;
        __atomic_store_n(&state, backend_open(&process.setup, &failure) == 0 ? STARTED : FAILED,
                         __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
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
    if (backend_start_for_queries() && !backend_is_running())
        incident_report_misuse(call, MISUSE_USE_AFTER_FORK, NULL);
    return backend_is_running();
}
