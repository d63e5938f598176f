/* The fault sweep: runs the command once for each fault point. */
#pragma once

#include "runner/sweep/sweep.h"

/* Completes the report, except for its verdict. */
void sweep_points(struct sweep *sweep);
