/* The name of a piece of queued work, which stays good after the work is done. */
#pragma once

#include <stdint.h>

/* A zeroed one stands for work that is done. */
struct ticket {
    const struct lane *lane;
    uint64_t number;
};
