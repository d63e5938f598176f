/* Taking a lock that every call of every thread needs. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define IS_ONLY_THREAD __libc_single_threaded
#else
#define IS_ONLY_THREAD false /* glibc before 2.32 cannot tell */
#endif

void lock_wait(pthread_mutex_t *lock);

static inline void lock_take(pthread_mutex_t *lock)
{
    if (IS_ONLY_THREAD)
        pthread_mutex_lock(lock);
    else if (pthread_mutex_trylock(lock))
        lock_wait(lock);
}
