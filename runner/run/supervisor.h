/* Supervises one run: starts a command under a scenario, waits for all its descendants, and has the
 * result judged. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/judge/verdict.h"

struct run {
    const struct scenario *scenario;
    char **command;
    const char *working_folder; /* NULL for our own */
    int input;                  /* the command's standard input; 0 for our own */
    bool is_background;         /* discards the output, and leaves no process running */
    struct outcome outcome;     /* set by supervisor_run */
};

/* Checks the files that the scenario reads and writes at the end, so that no run is wasted. */
int supervisor_check(const struct scenario *scenario, struct problem *problem);

/* Writes the report in the scenario's formats, and returns it. Its "status" is the exit status. */
json_t *supervisor_run(struct run *run);
