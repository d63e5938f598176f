/* The sizes and the timing that the two kernel benchmarks share. */
#pragma once

#include <stdio.h>
#include <time.h>

enum {
    LENGTH = 1 << 24,
    BYTES = 4 * LENGTH,
    GROUP = 256,
    SIDE = 512,
    TILE = 16,
    FILL = 0x3c,
    REPEATS = 5
};

static double now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#define TIME(name, work) \
    do { \
        work; \
        double start = now_ns(); \
        for (int i = 0; i < REPEATS; i++) \
            work; \
        printf("%s %.0f\n", name, (now_ns() - start) / REPEATS); \
    } while (0)
