/* For the tests of what may go on beside a kernel, a build or a host function. */
#pragma once

#include "cuda_prelude.h"

/* `busy` sets flags[0], and computes until flags[1] is set. Its loads are plain, so the machine
 * does not see that it waits, and never sets it aside. `bump` adds 1 to a number. */
static const char threads_ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".entry busy(.param .u64 flags) { .reg .u64 a; .reg .u32 v; .reg .f32 x; .reg .pred p;"
    " ld.param.u64 a, [flags]; st.global.u32 [a], 1; mov.f32 x, 0f00000000;"
    " again: sin.approx.f32 x, x; st.global.f32 [a+8], x; ld.global.u32 v, [a+4];"
    " setp.eq.u32 p, v, 0; @p bra again; ret; }\n"
    ".entry bump(.param .u64 number) { .reg .u64 a; .reg .u32 v; ld.param.u64 a, [number];"
    " ld.global.u32 v, [a]; add.u32 v, v, 1; st.global.u32 [a], v; ret; }\n";

static CUlibrary library;
static volatile int *flags;

static inline void load(void)
{
    cudaMallocHost((void **)&flags, 16);
    cuLibraryLoadData(&library, threads_ptx, NULL, NULL, 0, NULL, NULL, 0);
}

static inline void unload(void)
{
    cuLibraryUnload(library);
    cudaFreeHost((void *)flags);
}

static inline int launch(const char *name, volatile void *argument, cudaStream_t on)
{
    CUkernel kernel;
    dim3 one = {1, 1, 1};

    cuLibraryGetKernel(&kernel, library, name);
    return cudaLaunchKernel(kernel, one, one, (void *[]){(void *)&argument}, 0, on);
}

static inline void await(volatile int *flag)
{
    while (!*flag)
        usleep(100);
}

/* A host function that holds its stream until the flag is set. */
static inline void hold(void *flag)
{
    await(flag);
}

static inline int read_number(const void *number)
{
    int value = -1;

    cudaMemcpy(&value, number, sizeof value, cudaMemcpyDefault);
    return value;
}
