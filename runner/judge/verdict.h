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
    bool outlived;   /* a descendant was still using the GPU when --grace ran out */
    int interrupted; /* the signal that told us to stop */
};

/* Checks that the scenario's baseline can be read and, if it is to be updated, written. */
int verdict_check_baseline(const struct scenario *scenario, struct problem *problem);

/* Completes the report, and updates the baseline if asked to. Returns the exit status. */
int verdict_reach(json_t *report, const struct scenario *scenario, const char *program,
                  struct outcome outcome);

/* The scenario's baseline; NULL on failure. */
json_t *verdict_baseline(const struct scenario *scenario, struct problem *problem);

/* Sets "status" and "verdict" in a report of any kind, and returns the exit status. An entry in
 * "reasons" turns a `status` of 0 into a failure, and one in "errors" overrides any. */
int verdict_conclude(json_t *report, int status);
