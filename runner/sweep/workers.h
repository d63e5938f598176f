/* Runs jobs side by side, each in a forked process, with a progress bar on a terminal. */
#pragma once

#include "runner/util/json.h"

struct work {
    size_t count, jobs;
    void *context;
    /* Runs in the forked worker. It must end soon after a SIGTERM, and may then return NULL. */
    json_t *(*perform)(void *context, size_t index);
    /* Runs in the parent, in any order; `result` is NULL if the worker died. Returns whether the
     * job failed. */
    bool (*gather)(void *context, size_t index, json_t *result);
};

/* Returns the signal that stopped it early, or 0. */
int workers_run(const struct work *work);
