/* What the runtime adds to the driver: it starts by itself, keeps a current device and a last error
 * for each thread, and makes that device's primary context current when it needs one. */
#pragma once

#include "fakecuda/driver/context.h"

/* For its struct api_library. */
int runtime_check_call(const struct entry_state *state);
void runtime_note_error(int error);
