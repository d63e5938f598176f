/* Runs the command with one fault point failing, and compares it with the clean run. This is the
 * job of a forked worker. */
#pragma once

#include "runner/sweep/sweep.h"

/* The result has the report's entry as "run", the new findings as "symptoms", the "fault", its
 * "replay" command and any "errors". The baseline is still to be applied. NULL if it was
 * interrupted. */
json_t *fault_run_perform(struct sweep *sweep, json_t *point);
