/* Each benchmark prints rows of a name and its nanoseconds. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline void check(int status)
{
    if (status) {
        fprintf(stderr, "the driver returned %d\n", status);
        exit(EXIT_FAILURE);
    }
}

/* `body` may use the count of rounds so far, `i`. */
#define TIME(name, count, body) \
    do { \
        double from = now_ns(); \
        for (long i = 0; i < (count); i++) { \
            body; \
        } \
        printf("%s %.1f\n", name, (now_ns() - from) / (count)); \
    } while (0)
