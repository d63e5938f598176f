/* A CUDA call as a line of --trace. The caller holds the CUDA lock. */
#pragma once

#include "fakecuda/driver/entry.h"

void trace_call(const struct entry_state *state, int error);
