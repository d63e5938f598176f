/* Finds out whether the program's GPU calls go to another driver, where no assertion would see
 * them. Call it with no lock held. */
#pragma once

#include "common/util/problem.h"
#include "tracker/marks.h"

/* Another OpenCL driver may stand beside ours, if the program has a context on ours now or has made
 * one since the mark; with no mark, ever. */
int other_drivers_check(mark_id since, struct problem *problem);
