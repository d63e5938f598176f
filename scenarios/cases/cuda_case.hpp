/* What every CUDA case starts from. A case takes one argument, "buggy" or "fixed". */
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

static bool fixed;

static inline void start(int argc, char **argv)
{
    fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
}

/* Takes the runtime's errors and the driver's. */
static inline bool failed(int error, const char *what)
{
    if (error)
        fprintf(stderr, "%s failed with CUDA error %d\n", what, error);
    return error != 0;
}
