/* What the functions of <decoygpu.h> share. Those that fail here return -1, with the error told. */
#pragma once

#include "include/decoygpu.h"
#include "tracker/process.h"

int api_fail(const char *format, ...) PRINTF_LIKE(1, 2);

/* These two leave the tracker lock taken if they succeed. */
int api_enter(void);

/* Also waits for work in flight, and makes sure that the program's calls come to us. `mark` is
 * where the question starts, or DECOYGPU_NOW. */
int api_enter_to_ask(decoygpu_mark_t mark);

/* Unlocks, and returns `result`. */
static inline int64_t api_leave(int64_t result)
{
    process_unlock();
    return result;
}

/* The devices that a number stands for; none, with the error told, for a bad one. */
device_set api_devices(int device);

void api_wait_for_callbacks(void);

/* Takes the tracker lock. */
void api_reset_faults(size_t rules_to_keep);
