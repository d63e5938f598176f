/* What the CUDA programs inside the end-to-end tests start from. */
#pragma once

#include "prelude.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

static const char idle_ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n.entry idle() { ret; }";
static void *p, *q;
static cudaStream_t stream;
static cudaEvent_t event;

static inline long long free_bytes(void)
{
    size_t available = 0, total;

    cudaMemGetInfo(&available, &total);
    return (long long)available;
}

static inline void nothing(void *data)
{
    (void)data;
}
