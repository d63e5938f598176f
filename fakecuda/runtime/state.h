/* What the runtime adds to the driver: it starts by itself, keeps a current device and a last error
 * for each thread, and makes that device's primary context current when it needs one. */
#pragma once

#include "fakecuda/driver/context.h"

int runtime_start(void);

/* Then it answers questions about devices from memory: in a forked child, and during exit. */
bool runtime_has_started(void);

int runtime_need_context(void);
void runtime_note_error(int error);
