/* The runtime's corners, which CUDA 12 and 13 each answer: cuda_versions12 and cuda_versions13. */
#include "cuda_probe.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stddef.h>

static void properties(void)
{
    struct cudaDeviceProp found;
    int version;
    cudaRuntimeGetVersion(&version);
    SAY("major", version / 1000);
    cudaGetDeviceProperties(&found, 0);
    found.pciBusID = found.pciDeviceID = found.pciDomainID = 0;
    for (size_t at = offsetof(struct cudaDeviceProp, totalGlobalMem);
         at < offsetof(struct cudaDeviceProp, reserved); at += 8) {
#if CUDA_VERSION >= 13000
        if (at == offsetof(struct cudaDeviceProp, gpuPciSubsystemID)) /* which differs by board */
            continue;
#endif
        char key[32];
        snprintf(key, sizeof key, "at_%zu", at);
        SAY(key, *(long long *)((char *)&found + at));
    }
}

static void launches(void)
{
    const dim3 one = {1, 1, 1};
    cudaLibrary_t library;
    cudaKernel_t idle, mixed;
    char zeroes[16] = {0};
    void *arguments[] = {zeroes, zeroes, zeroes};
    SAY("load", cudaLibraryLoadData(&library, sample_ptx, NULL, NULL, 0, NULL, NULL, 0));
    cudaLibraryGetKernel(&idle, library, "idle");
    cudaLibraryGetKernel(&mixed, library, "mixed");
    SAY("good", cudaLaunchKernel(idle, one, one, NULL, 0, NULL));
    SAY("large_block", cudaLaunchKernel(idle, one, (dim3){2048, 1, 1}, NULL, 0, NULL));
    SAY("empty_grid", cudaLaunchKernel(idle, (dim3){0, 1, 1}, one, NULL, 0, NULL));
    SAY("much_shared", cudaLaunchKernel(idle, one, one, NULL, 100000, NULL));
    SAY("beyond_own_bound", cudaLaunchKernel(mixed, one, (dim3){256, 1, 1}, arguments, 0, NULL));
    SAY("missing_kernel", cudaLibraryGetKernel(&idle, library, "absent"));
}

static void arguments(void)
{
    struct cudaPointerAttributes found;
    cudaStream_t stream;
    cudaEvent_t event;
    size_t size;
    float time;
    char *memory = (char *)1;
    SAY("count_null", cudaGetDeviceCount(NULL));
    SAY("device_null", cudaGetDevice(NULL));
    SAY("negative_device", cudaSetDevice(-1));
    SAY("info_null", cudaMemGetInfo(NULL, NULL));
    SAY("pin_nothing", cudaMallocHost((void **)&memory, 0));
    SAY("pin_nothing_is_null", !memory);
    SAY("pin_null", cudaMallocHost(NULL, 4));
    SAY("managed_bad_flags", cudaMallocManaged((void **)&memory, 4, 0));
    SAY("async_nothing", cudaMallocAsync((void **)&memory, 0, NULL));
    SAY("async_null", cudaMallocAsync(NULL, 4, NULL));
    SAY("everything", cudaMalloc((void **)&memory, (size_t)-1));
    memory = (char *)1;
    cudaMalloc((void **)&memory, MIB * MIB);
    SAY("output_after_failure", (size_t)memory);
    cudaMalloc((void **)&memory, 64);
    SAY("free_interior", cudaFree(memory + 8));
    SAY("fill_past", cudaMemset(memory, 0, 65));
    SAY("fill_nothing", cudaMemset(NULL, 0, 0));
    SAY("unregister_plain", cudaHostUnregister(&size));
    SAY("device_pointer_of_plain", cudaHostGetDevicePointer((void **)&memory, &size, 0));
    SAY("attributes_of_null", cudaPointerGetAttributes(&found, NULL));
    SAY("device_of_null", found.device);
    SAY("stream_bad_flags", cudaStreamCreateWithFlags(&stream, 8));
    SAY("event_bad_flags", cudaEventCreateWithFlags(&event, 64));
    cudaEventCreate(&event);
    SAY("elapsed_unrecorded", cudaEventElapsedTime(&time, event, event));
    SAY("elapsed_null", cudaEventElapsedTime(NULL, event, event));
    SAY("synchronise_null_event", cudaEventSynchronize(NULL));
    SAY("query_null_event", cudaEventQuery(NULL));
    SAY("bad_limit", cudaDeviceGetLimit(&size, 99));
    SAY("peer_9", cudaDeviceCanAccessPeer(&found.device, 0, 9));
    SAY("disable_own_peer", cudaDeviceDisablePeerAccess(0));
    SAY("pool_of_9", cudaDeviceGetDefaultMemPool(&(cudaMemPool_t){0}, 9));
}

static void *take_error(void *result)
{
    *(int *)result = cudaGetLastError();
    return NULL;
}

static void last_errors(void)
{
    pthread_t thread;
    int elsewhere;
    void *memory;
    cudaMalloc(&memory, MIB * MIB);
    cudaSetDevice(9);
    pthread_create(&thread, NULL, take_error, &elsewhere);
    pthread_join(thread, NULL);
    SAY("other_thread", elsewhere);
    SAY("latest_wins", cudaGetLastError());
    cuMemAlloc((CUdeviceptr *)&memory, MIB * MIB);
    SAY("not_from_the_driver", cudaGetLastError());
}

static void after_reset(void)
{
    void *pinned, *managed, *pooled, *device;
    static char plain[4096];
    cudaMalloc(&device, 64);
    cudaMallocHost(&pinned, 64);
    cudaMallocManaged(&managed, 64, cudaMemAttachGlobal);
    cudaMallocAsync(&pooled, 64, NULL);
    cudaHostRegister(plain, sizeof plain, 0);
    cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    cudaDeviceReset();
    SAY("twice", cudaDeviceReset());
    SAY("copy", cudaMemcpy(plain, device, 4, cudaMemcpyDeviceToHost));
    SAY("free_pinned", cudaFreeHost(pinned));
    SAY("free_managed", cudaFree(managed));
    SAY("free_pooled", cudaFree(pooled));
    SAY("unregister", cudaHostUnregister(plain));
    cudaDeviceGetLimit((size_t *)&device, cudaLimitStackSize);
    SAY("stack", (size_t)device);
}

static cudaStream_t late_stream;

static void call_late(void)
{
    void *memory;
    int number;
    SAY("malloc", cudaMalloc(&memory, 4));
    SAY("destroy", cudaStreamDestroy(late_stream));
    SAY("count", cudaGetDeviceCount(&number));
    SAY("device", cudaGetDevice(&number));
    SAY("last_error", cudaGetLastError());
    SAY("last_error_again", cudaGetLastError());
    SAY("driver_version", cuDriverGetVersion(&number));
    SAY("driver_init", cuInit(0));
}

static void at_exit(void)
{
    atexit(call_late);
    cudaStreamCreate(&late_stream);
}

static void in_child(void)
{
    int number;
    CUcontext context;
    CUdeviceptr memory = (start(), allocate(4));
    if (fork() == 0) {
        SAY("count", cuDeviceGetCount(&number));
        SAY("version", cuDriverGetVersion(&number));
        SAY("current", cuCtxGetCurrent(&context));
        SAY("free", cuMemFree(memory));
        SAY("runtime_count", cudaGetDeviceCount(&number));
        SAY("runtime_device", cudaGetDevice(&number));
        _exit(0);
    }
    wait(NULL);
}

static void costs(void)
{
    CUcontext second;
    size_t total;
    start();
    cuDeviceTotalMem(&total, 0);
    SAY("first_context", (long long)total - free_bytes());
    long long base = free_bytes();
    cuCtxCreate(&second,
#if CUDA_VERSION >= 13000
                NULL,
#endif
                0, 0);
    SAY("second_context", base - free_bytes());
}

RUN_CASES(CASE(properties), CASE(launches), CASE(arguments), CASE(last_errors), CASE(after_reset),
          CASE(at_exit), CASE(in_child), CASE(costs))
