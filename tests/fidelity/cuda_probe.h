/* What the probes of the CUDA driver API share. */
#pragma once

#include "probe.h"

#include <cuda.h>

#define RUN_CASES(...) \
    int main(int argc, char **argv) \
    { \
        static const struct probe_case cases[] = {__VA_ARGS__}; \
        return probe_main(cases, sizeof cases / sizeof *cases, argc, argv); \
    }

static const char sample_ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n"
    ".visible .global .align 4 .u32 primes[4] = {2, 3, 5};\n"
    ".visible .const .align 8 .f64 half = 0d3FE0000000000000;\n"
    ".visible .global .attribute(.managed) .align 4 .u32 shared_counter = 9;\n"
    ".visible .entry idle() { ret; }\n"
    ".visible .entry mixed(.param .u8 a, .param .u64 b, .param .align 4 .b8 c[12])\n"
    ".maxntid 128, 1, 1 {\n"
    " .shared .align 4 .b8 tile[4096]; .reg .b64 %rd<2>; .reg .b32 %r<4>; .reg .pred %p;\n"
    " ld.param.u64 %rd1, [b]; setp.eq.u64 %p, %rd1, 0; @%p ret;\n"
    " mov.u32 %r1, %tid.x; shl.b32 %r1, %r1, 2; mov.u32 %r2, tile; add.u32 %r2, %r2, %r1;\n"
    " st.shared.u32 [%r2], %r1; bar.sync 0; ld.shared.u32 %r3, [tile+8];\n"
    " st.u32 [%rd1], %r3; ret; }\n";

static const CUmemLocation first_device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};

static inline CUcontext start(void)
{
    CUcontext context;

    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    return context;
}

static inline long long free_bytes(void)
{
    size_t available = 0, total = 0;

    cuMemGetInfo(&available, &total);
    return (long long)available;
}

static inline CUdeviceptr allocate(size_t size)
{
    CUdeviceptr address = 0;

    cuMemAlloc(&address, size);
    return address;
}

static inline int int_at(CUdeviceptr address)
{
    int value = -1;

    cuMemcpyDtoH(&value, address, sizeof value);
    return value;
}

static inline CUstream new_stream(unsigned flags)
{
    CUstream stream = NULL;

    cuStreamCreate(&stream, flags);
    return stream;
}

static inline CUevent new_event(void)
{
    CUevent event = NULL;

    cuEventCreate(&event, 0);
    return event;
}

static inline CUfunction sample_function(const char *name)
{
    CUmodule module;
    CUfunction function = NULL;

    cuModuleLoadData(&module, sample_ptx);
    cuModuleGetFunction(&function, module, name);
    return function;
}

static inline void count_call(void *counter)
{
    ++*(int *)counter;
}
