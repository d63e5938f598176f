/* Runs one command under one scenario, waits for all that it starts, and judges the result. */
#pragma once

#include "core/scenario.h"
#include "report/json.h"

struct trial {
    const struct scenario *scenario;
    char **command;
    const char *working_folder; /* NULL for our own */
    bool interrupted;           /* set if someone told us to stop */
};

/* The finished report, whose "status" is the exit status. */
json_t *trial_run(struct trial *trial);
