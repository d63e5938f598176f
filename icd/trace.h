/* Writes OpenCL calls to the trace, each once it has returned. Takes the tracker lock. */
#pragma once

#include "icd/handle.h"

/* Replaces the table's functions with ones that call them and then write the line. */
void trace_wrap(cl_icd_dispatch *table);

/* For a call that did not come through a table. It does nothing without --trace. */
void trace_loader_call(enum call_id call, uintptr_t result, const uintptr_t *arguments);
