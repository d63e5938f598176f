/* A real OpenCL driver is gone at some point of the program's end. Ours goes on working; but if the
 * scenario names such a point, each later call is a misuse. Call these with no lock held:
 * registering an exit handler may take the dynamic linker's. */
#pragma once

#include <stdbool.h>

void teardown_note_load(void);

/* Of the last driver. */
void teardown_note_unload(void);

bool teardown_has_happened(void);

/* Calls `function` before any other exit handler, if this is the main thread. */
void teardown_run_first(void (*function)(void *));
