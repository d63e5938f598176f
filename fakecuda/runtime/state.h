/* What the runtime adds to the driver: it starts by itself, keeps a current device and a last error
 * for each thread, and makes that device's primary context current when it needs one. */
#pragma once

#include "fakecuda/driver/context.h"

int runtime_need_context(void);
void runtime_note_error(int error);
