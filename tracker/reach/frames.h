/* The program's own frames on every thread's stack. The others, such as those of exit or of a wait,
 * lie where the program's functions have returned from, and their gaps show what those left. For
 * the scanner. */
#pragma once

#include "tracker/reach/threads.h"

struct live_frame {
    struct span span;                    /* from its stack pointer to its canonical frame address */
    uintptr_t pc;                        /* inside the call instruction */
    uintptr_t registers[REGISTER_COUNT]; /* 0 for those that a call has overwritten */
};

extern struct vector live_frames __attribute__((visibility("hidden")));

void frames_add(const struct thread *thread);
