/* What the CUDA runtime API answers where it differs from the driver API beneath it. */
#include "probe.h"
#include <cuda.h>
#include <cuda_runtime_api.h>

static void zero_and_null(void)
{
    void *p = &p;
    SAY("malloc_zero", cudaMalloc(&p, 0));
    SAY("malloc_zero_is_null", p == NULL);
    SAY("malloc_null_out", cudaMalloc(NULL, 16));
    SAY("free_null", cudaFree(NULL));
    SAY("free_host_null", cudaFreeHost(NULL));
}

static void last_error(void)
{
    void *p;
    SAY("too_big", cudaMalloc(&p, MIB * MIB));
    SAY("good", cudaMalloc(&p, 16));
    SAY("peek", cudaPeekAtLastError());
    SAY("get", cudaGetLastError());
    SAY("get_again", cudaGetLastError());
    SAY("set_device_99", cudaSetDevice(99));
}

static void lazy_context(void)
{
    unsigned flags;
    int n, active = -1;
    cudaGetDeviceCount(&n);
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    SAY("active_after_count", active);
    cudaSetDevice(0);
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    SAY("active_after_set_device", active);
}

static void reset(void)
{
    void *p, *q;
    cudaMalloc(&p, 64 * MIB);
    SAY("reset", cudaDeviceReset());
    SAY("free_afterwards", cudaFree(p));
    SAY("malloc_afterwards", cudaMalloc(&q, 16));
}

static void mixed_with_driver(void)
{
    void *p;
    CUdeviceptr d;
    cudaMalloc(&p, 16);
    SAY("driver_frees_runtime_memory", cuMemFree((CUdeviceptr)p));
    SAY("driver_allocates", cuMemAlloc(&d, 16));
    SAY("runtime_frees_driver_memory", cudaFree((void *)d));
}

static void pointers(void)
{
    struct cudaPointerAttributes found;
    char plain[16], *device, *pinned, *managed;
    cudaMalloc((void **)&device, 16);
    cudaMallocHost((void **)&pinned, 16);
    cudaMallocManaged((void **)&managed, 16, cudaMemAttachGlobal);
    SAY("plain", cudaPointerGetAttributes(&found, plain));
    SAY("plain_type", found.type);
    cudaPointerGetAttributes(&found, device + 8);
    SAY("device_type", found.type);
    cudaPointerGetAttributes(&found, pinned);
    SAY("pinned_type", found.type);
    cudaPointerGetAttributes(&found, managed);
    SAY("managed_type", found.type);
    SAY("copy_default", cudaMemcpy(device, plain, 16, cudaMemcpyDefault));
    SAY("copy_bad_kind", cudaMemcpy(device, plain, 16, (enum cudaMemcpyKind)9));
    SAY("copy_past_end", cudaMemcpy(device, plain, 17, cudaMemcpyHostToDevice));
}

static void host_reads_device_memory(void)
{
    volatile char *device;
    cudaMalloc((void **)&device, 16);
    SAY("read", device[0] * 0);
}

static void *freed_late;
static void free_late(void)
{
    SAY("free", cudaFree(freed_late));
}

static void atexit_registered_before_init(void)
{
    atexit(free_late);
    cudaMalloc(&freed_late, 16);
}

int main(int argc, char **argv)
{
    static const struct probe_case cases[] = {
        CASE(zero_and_null),
        CASE(last_error),
        CASE(lazy_context),
        CASE(reset),
        CASE(mixed_with_driver),
        CASE(pointers),
        CASE(host_reads_device_memory),
        CASE(atexit_registered_before_init),
    };
    return probe_main(cases, sizeof cases / sizeof *cases, argc, argv);
}
