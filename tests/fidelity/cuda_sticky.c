/* What still works after a kernel's fault. */
#include "cuda_probe.h"

static void after_a_fault(void)
{
    CUcontext context, other;
    CUdeviceptr wild = 8, address;
    char zeroes[16] = {0};
    void *arguments[] = {zeroes, &wild, zeroes}, *pinned;
    size_t size;
    int number;
    cuInit(0);
    cuCtxCreate(&other, NULL, 0, 0);
    cuCtxCreate(&context, NULL, 0, 0);
    CUdeviceptr memory = allocate(4);
    CUstream stream = new_stream(0);
    CUevent event = new_event();
    CUfunction mixed = sample_function("mixed");
    cuMemAllocHost(&pinned, 4);
    cuLaunchKernel(mixed, 1, 1, 1, 32, 1, 1, 0, NULL, arguments, NULL);
    SAY("synchronise", cuCtxSynchronize());
    SAY("info", cuMemGetInfo(&size, &size));
    SAY("current", cuCtxGetCurrent(&context));
    SAY("device", cuCtxGetDevice(&number));
    SAY("attribute", cuDeviceGetAttribute(&number, 1, 0));
    SAY("pointer", cuPointerGetAttribute(&number, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
    SAY("query_event", cuEventQuery(event));
    SAY("query_stream", cuStreamQuery(stream));
    SAY("destroy_event", cuEventDestroy(event));
    SAY("destroy_stream", cuStreamDestroy(stream));
    SAY("free_pinned", cuMemFreeHost(pinned));
    SAY("destroy", cuCtxDestroy(context));
    SAY("alloc_in_another", cuMemAlloc(&address, 4));
    SAY("new_context", cuCtxCreate(&context, NULL, 0, 0));
}

RUN_CASES(CASE(after_a_fault))
