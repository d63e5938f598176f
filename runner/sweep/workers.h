/* Runs jobs side by side, each in a forked process, with a progress bar on a terminal. */
#pragma once

#include "runner/util/json.h"

struct work {
    size_t count, jobs;
    void *context;
    /* In the job's own process. It must end soon after a SIGTERM, and may then return NULL. */
    json_t *(*perform)(void *context, size_t index);
    /* In ours, in any order; `result` is NULL if the job was lost. Returns whether it failed. */
    bool (*gather)(void *context, size_t index, json_t *result);
};

/* Returns the signal that stopped it early, or 0. */
int workers_run(const struct work *work);
