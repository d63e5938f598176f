/* Signal names, both ways. No locking. */
#pragma once

#include "common/util/problem.h"

struct signal_text {
    char text[24];
};

/* "SIGSEGV", or "SIG40" for one that has no name. */
struct signal_text signal_name(int number);

/* Takes "SIGSEGV" or "segv"; negative if there is no such signal. */
int signal_number(const char *name, struct problem *problem);
