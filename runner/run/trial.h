/* Runs one command under one scenario, waits for all that it starts, and judges the result. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/judge/verdict.h"

struct trial {
    const struct scenario *scenario;
    char **command;
    const char *working_folder; /* NULL for our own */
    int input;                  /* the command's standard input; 0 for our own */
    bool is_unattended;         /* silent, ended at once when we are, and leaving nothing running */
    struct outcome outcome;     /* the result */
};

/* Checks the files that the scenario reads and writes at the end, so that no run is wasted. */
int trial_check(const struct scenario *scenario, struct problem *problem);

/* Writes the report in the scenario's formats, and returns it. Its "status" is the exit status. */
json_t *trial_run(struct trial *trial);
