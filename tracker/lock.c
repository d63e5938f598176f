#include "tracker/lock.h"

#include <sched.h>

#define CROWD 3
#define MOST_YIELDS 16

/* When a crowd sleeps on a lock, each unlock wakes a thread that finds it taken again. Yielding
 * avoids that, but on a busy machine it costs a time slice, so a few threads just sleep. */
void lock_contend(pthread_mutex_t *mutex)
{
    static unsigned waiting;
    unsigned yields = __atomic_add_fetch(&waiting, 1, __ATOMIC_RELAXED) >= CROWD ? MOST_YIELDS : 0;
    bool is_taken = false;

    while (!is_taken && yields--) {
        sched_yield();
        is_taken = pthread_mutex_trylock(mutex) == 0;
    }
    if (!is_taken)
        pthread_mutex_lock(mutex);
    __atomic_sub_fetch(&waiting, 1, __ATOMIC_RELAXED);
}
