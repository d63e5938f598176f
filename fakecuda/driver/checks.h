/* The functions of a struct api_library whose calls work on the current context. */
#pragma once

#include "fakecuda/driver/entry.h"

/* `start` and `need_context` give the errors for the traits STARTED and IN_CONTEXT. */
int checks_for_call(const struct entry_state *state, int (*start)(void), int (*need_context)(void));
int checks_for_driver_call(const struct entry_state *state);

/* `ordinal` points to an int, or is NULL. */
device_set checks_devices(const void *ordinal);
void checks_note_fault(int error);
