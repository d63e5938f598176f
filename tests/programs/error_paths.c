/* Ten tasks, each right until a call fails. Without -DFIXED each has one bug in its error path. */
#include "cuda_prelude.h"
#include "opencl_prelude.h"

#include <stdbool.h>

#ifdef FIXED
static const bool fixed = true;
#else
static const bool fixed = false;
#endif

static bool leaks_buffer(void)
{
    cl_mem buffer = BUFFER(64);

    if (!buffer)
        return false;
    bool done = touch(buffer) == CL_SUCCESS;
    if (done || fixed)
        clReleaseMemObject(buffer);
    return done;
}

static bool leaks_event(void)
{
    cl_event marker;

    if (clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) != CL_SUCCESS)
        return false;
    bool done = clWaitForEvents(1, &marker) == CL_SUCCESS;
    if (done || fixed)
        clReleaseEvent(marker);
    return done;
}

static bool leaks_earlier_passes(void)
{
    cl_sampler samplers[100];
    int count = 0;

    while (count < 100 && (samplers[count] = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE,
                                                             CL_FILTER_NEAREST, NULL)))
        count++;
    for (int i = 0; i < count && (count == 100 || fixed); i++)
        clReleaseSampler(samplers[i]);
    return count == 100;
}

static bool releases_twice(void)
{
    cl_mem buffer = BUFFER(64);
    bool done = buffer && touch(buffer) == CL_SUCCESS;

    if (buffer && !done && !fixed)
        clReleaseMemObject(buffer);
    if (buffer)
        clReleaseMemObject(buffer);
    return done;
}

static bool crashes(void)
{
    volatile char *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);

    if (!shared && fixed)
        return false;
    *shared = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
    clSVMFree(context, (void *)shared);
    return true;
}

static bool hangs(void)
{
    bool done = clFlush(queue) == CL_SUCCESS;

    if (!done && !fixed)
        pause();
    return done;
}

static bool leaks_memory(void)
{
    if (cudaMalloc(&p, 64) != cudaSuccess)
        return false;
    bool done = cudaMemset(p, 0, 64) == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess;
    if (done || fixed)
        cudaFree(p);
    return done;
}

static bool leaks_stream(void)
{
    if (cudaStreamCreate(&stream) != cudaSuccess)
        return false;
    bool done = cudaEventCreate(&event) == cudaSuccess;
    if (done)
        cudaEventDestroy(event);
    if (done || fixed)
        cudaStreamDestroy(stream);
    return done;
}

static bool leaks_module(void)
{
    CUmodule module;
    CUfunction function;

    if (cuModuleLoadData(&module, idle_ptx) != CUDA_SUCCESS)
        return false;
    bool done = cuModuleGetFunction(&function, module, "idle") == CUDA_SUCCESS;
    if (done || fixed)
        cuModuleUnload(module);
    return done;
}

static bool frees_what_it_never_got(void)
{
    q = &q;
    bool done = cudaMallocHost(&q, 64) == cudaSuccess;
    if (done || !fixed)
        cudaFreeHost(done ? q : &q);
    return done;
}

int main(void)
{
    cl_platform_id platform;

    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, devices, NULL) != CL_SUCCESS ||
        !(context = clCreateContext(NULL, 1, devices, NULL, NULL, NULL)))
        return 1;
    queue = clCreateCommandQueue(context, devices[0], 0, NULL);
    bool done = queue && leaks_buffer() && leaks_event() && leaks_earlier_passes() &&
                releases_twice() && crashes() && hangs() && leaks_memory() && leaks_stream() &&
                leaks_module() && frees_what_it_never_got();
    if (queue)
        clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return !done;
}
