/* Stands in for the runner when a program reaches the driver without one: reads the scenario from
 * the environment, and has the command judge the ledger at exit. No locking of its own. */
#pragma once

#include "common/util/problem.h"

/* Call it with no lock held, since reading a UTF-16 file loads a converter with dlopen. Several
 * threads may do so at once, and the first result is kept. */
void standalone_read(void);

/* Makes that the process's setup. Call it once. */
int standalone_load(struct problem *problem);

/* Prints the report, if there is anything to say, and returns the verdict's exit status. The caller
 * holds the tracker lock, which is released meanwhile. */
int standalone_judge(int exit_code);
