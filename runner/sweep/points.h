/* The fault sweep: runs the command once for each fault point. */
#pragma once

#include "runner/sweep/sweep.h"

/* Completes the report, except for its verdict. */
void sweep_points(struct sweep *sweep);

/* Likewise, but only lists the points, with the time that they would take. */
void sweep_list_points(struct sweep *sweep);
