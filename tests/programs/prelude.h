#pragma once

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)

/* A test reads what a program says as a list of numbers. */
static inline void say(long long number)
{
    printf("%lld\n", number);
    fflush(stdout);
}
