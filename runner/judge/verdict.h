/* Judges a run: applies the suppressions, the baseline and the expectations to its report, and
 * chooses the exit status. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/util/json.h"

/* How the command ended. */
struct outcome {
    int start_error; /* the errno, if it could not be started */
    int code, signal;
    bool timed_out;
    bool outlived;   /* a child was still using the GPU when its grace ended */
    int interrupted; /* the signal that told us to stop */
};

/* Finds, before anything runs, what would spoil the verdict afterwards: an unreadable baseline, or
 * a file that cannot be written. */
int verdict_prepare(const struct scenario *scenario, struct problem *problem);

/* Completes the report, and writes the files that the scenario names. Returns the exit status. */
int verdict_reach(json_t *report, const struct scenario *scenario, const char *program,
                  struct outcome outcome);

/* The scenario's baseline; NULL on failure. */
json_t *verdict_baseline(const struct scenario *scenario, struct problem *problem);

/* The last two steps of verdict_reach, for reports of any kind. Any reason turns a `status` of 0
 * into a failure, and any error overrides it. Both return the exit status. */
int verdict_conclude(json_t *report, int status);
int verdict_publish(json_t *report, char *const *outputs);
