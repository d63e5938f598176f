/* Stands in for the runner when a program reaches the driver without one: reads the scenario from
 * the environment, and has the command judge the ledger at exit. */
#pragma once

#include "common/util/problem.h"

int standalone_load(struct problem *problem);

/* Prints the report, if there is anything to say, and returns the verdict's exit status. The caller
 * holds the tracker lock. */
int standalone_judge(int exit_code);
