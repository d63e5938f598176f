#include "tracker/teardown.h"

#include "tracker/process.h"

#include <stdlib.h>
#include <unistd.h>

/* What C++ uses for thread_local destructors: exit() runs them before any other handler. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);
extern void *__dso_handle __attribute__((visibility("hidden")));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool is_armed, is_exiting, is_unloaded;

void teardown_run_first(void (*function)(void *))
{
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(function, NULL, &__dso_handle);
}

static void note_exit(void)
{
    __atomic_store_n(&is_exiting, true, __ATOMIC_RELAXED);
}

static void note_start_of_exit(void *unused)
{
    (void)unused;
    note_exit();
}

void teardown_note_load(void)
{
    enum teardown point = process.setup.teardown;

    __atomic_store_n(&is_unloaded, false, __ATOMIC_RELAXED);
    if (point < TEARDOWN_ATEXIT || __atomic_exchange_n(&is_armed, true, __ATOMIC_RELAXED))
        return;
    atexit(note_exit);
    if (point == TEARDOWN_EXIT)
        teardown_run_first(note_start_of_exit);
}

void teardown_note_unload(void)
{
    __atomic_store_n(&is_unloaded, process.setup.teardown != TEARDOWN_NEVER, __ATOMIC_RELAXED);
}

bool teardown_has_happened(void)
{
    return __atomic_load_n(&is_exiting, __ATOMIC_RELAXED) ||
           __atomic_load_n(&is_unloaded, __ATOMIC_RELAXED);
}
