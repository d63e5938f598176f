#include "fakecuda/driver/lock.h"

#include "backend/linker.h"
#include "common/util/clock.h"
#include "tracker/interruptions.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

struct lock cuda_mutex = LOCK_INITIALIZER;

static void in_forked_child(void)
{
    cuda_mutex = (struct lock)LOCK_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_forked_child);
}

void condition_wait(struct condition *condition, unsigned timeout_ms)
{
    struct timespec timeout = clock_span(timeout_ms);
    uint32_t generation = condition->generation;
    struct interruptions interruptions;

    condition->waiters++;
    cuda_unlock();
    linker_help();
    interruptions_allow_signals(&interruptions);
    syscall(SYS_futex, &condition->generation, FUTEX_WAIT_PRIVATE, generation,
            timeout_ms == NO_TIMEOUT ? NULL : &timeout);
    interruptions_restore(&interruptions);
    cuda_lock();
    condition->waiters--;
}

void condition_wake(struct condition *condition)
{
    __atomic_add_fetch(&condition->generation, 1, __ATOMIC_RELEASE);
    if (condition->waiters)
        syscall(SYS_futex, &condition->generation, FUTEX_WAKE_PRIVATE, INT_MAX);
}
