/* The sizes and the timing that the two kernel benchmarks share. */
#pragma once

#include "timing.h"

enum {
    LENGTH = 1 << 24,
    BYTES = 4 * LENGTH,
    GROUP = 256,
    SIDE = 512,
    TILE = 16,
    FILL = 0x3c,
    REPEATS = 5
};

#define TIME_WARM(name, work) \
    do { \
        work; \
        TIME(name, REPEATS, work); \
    } while (0)
