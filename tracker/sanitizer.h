/* Asks the LeakSanitizer that is in this process for its leaks, and reads its answer. Not
 * thread-safe. */
#pragma once

#include "common/util/problem.h"

#define MOST_HOST_FRAMES 64

struct host_site {
    size_t depth;
    uintptr_t frames[MOST_HOST_FRAMES]; /* each inside its call instruction */
};

struct host_block {
    uintptr_t start;
    size_t size, site;
    bool direct;
};

struct host_leaks {
    struct host_site *sites;
    struct host_block *blocks; /* in the order of the log */
    size_t site_count, site_room, block_count, block_room;
};

/* Call it early in the process. */
void sanitizer_prepare(void);

/* `folder` is for its log. Fails unless LeakSanitizer is proved to have run. */
int sanitizer_find_leaks(struct host_leaks *leaks, const char *folder, struct problem *problem);
