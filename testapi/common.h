/* What the functions of <decoygpu.h> share. Each starts with DEFER_INTERRUPTIONS. Those that
 * fail here print the error and return -1. They are called with no lock held, except for api_fail,
 * api_devices and api_leave. */
#pragma once

#include "include/decoygpu.h"
#include "tracker/interruptions.h"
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

/* The devices that a number stands for; none, with the error printed, for a bad one. */
device_set api_devices(int device);

void api_wait_for_callbacks(void);

/* Drops the newer of the test's rules, brings lost devices back and clears sticky errors. */
void api_reset_faults(size_t rules_to_keep);
