/* Judges a run: applies the suppressions, the baseline and the expectations to its report, and
 * chooses the exit status. */
#pragma once

#include "core/scenario.h"
#include "report/json.h"

/* How the command ended. */
struct outcome {
    int start_error; /* the errno, if it could not be started */
    int code, signal;
    bool timed_out;
    bool interrupted; /* someone told us to stop */
};

/* Finds, before anything runs, what would spoil the verdict afterwards: an unreadable baseline, or
 * a file that cannot be written. */
int verdict_prepare(const struct scenario *scenario, struct problem *problem);

/* Completes the report, and writes the files that the scenario names. Returns the exit status. */
int verdict_reach(json_t *report, const struct scenario *scenario, const char *program,
                  struct outcome outcome);
