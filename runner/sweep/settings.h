/* The options that only a sweep takes. */
#pragma once

#include "api/catalog.h"
#include "common/scenario/options.h"

struct sweep_settings {
    bool calls[CALL_COUNT];     /* those to fail */
    char persistent_calls[200]; /* those that --persistent keeps failing, as a rule's `then` */
    bool every_call, persistent, allow_exit_leaks, allow_unreached, list, memory_search;
    uint64_t jobs, cores;
    uint64_t shard, shard_count; /* both 0 for a whole sweep */
};

int settings_read(struct sweep_settings *settings, const struct options *options,
                  struct problem *problem);
