/* What a crashing process leaves in the run's folder: a head, then a frame at a time, so that a
 * stack too damaged to finish still shows its start. Like a ledger, it is for the same build. */
#pragma once

#include <signal.h>
#include <stdint.h>

#define CRASH_FILE_PREFIX "crash-"
#define MOST_CRASH_FRAMES 1024

/* A sweep kills a hung process with this signal, so that its stack is recorded as a crash's. */
#define HANG_SIGNAL SIGXCPU

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, HANG_SIGNAL};

struct crash_head {
    uint64_t start_ticks;
    int32_t pid, signal;
    char command[4096];
};

struct crash_frame {
    uint64_t offset;
    char path[1024]; /* empty for an address in no module */
};
