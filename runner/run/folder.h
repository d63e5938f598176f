/* A run's private folder, which holds its setup and its ledgers, and the environment that leads
 * programs to it. One exists at a time, and it is removed at the latest when the command exits. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/util/json.h"

#define FOLDER_STILL_IN_USE \
    "a process was still using the GPU after the command had ended; make the command wait for " \
    "it, or give it longer with --grace"

/* The variables without which a process does not reach the mock driver. Ends with NULL. */
extern const char *const folder_variables[];

/* Returns its absolute path, or NULL. */
const char *folder_create(const struct scenario *scenario, struct problem *problem);
void folder_remove(void);

/* Call in the forked child. Sets the scenario's variables, and then ours. */
void folder_enter(const struct scenario *scenario);

/* Whether a process still has its ledger open. */
bool folder_is_in_use(void);

/* Adds every ledger to the report, and an error for each that cannot be trusted. */
void folder_read(json_t *report, const struct scenario *scenario);
