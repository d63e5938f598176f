/* Devices, contexts and entry points. */
#include "cuda_probe.h"

#include <pthread.h>

static void devices(void)
{
    char text[64];
    int value;
    size_t total;
    CUdevice device;
    cuInit(0);
    SAY("count_null", cuDeviceGetCount(NULL));
    SAY("negative", cuDeviceGet(&device, -1));
    SAY("attribute_0", cuDeviceGetAttribute(&value, 0, 0));
    SAY("attribute_999", cuDeviceGetAttribute(&value, 999, 0));
    SAY("attribute_of_9", cuDeviceGetAttribute(&value, 1, 9));
    SAY("total_of_9", cuDeviceTotalMem(&total, 9));
    SAY("short_name", cuDeviceGetName(text, 4, 0));
    SAY("short_name_length", strnlen(text, 4));
    SAY("bus_id", cuDeviceGetPCIBusId(text, sizeof text, 0));
    SAY("bus_id_length", strlen(text));
    SAY("by_bus_id", cuDeviceGetByPCIBusId(&device, text));
    SAY("by_other_bus_id", cuDeviceGetByPCIBusId(&device, "0000:fe:1f.0"));
    SAY("by_nonsense", cuDeviceGetByPCIBusId(&device, "nonsense"));
    SAY("own_peer", cuDeviceCanAccessPeer(&value, 0, 0));
    SAY("own_peer_answer", value);
    SAY("own_peer_attribute", cuDeviceGetP2PAttribute(&value, 2, 0, 0));
}

static void visible_as(const char *setting)
{
    int count = -1;
    setenv("CUDA_VISIBLE_DEVICES", setting, 1);
    SAY("init", cuInit(0));
    SAY("count", cuDeviceGetCount(&count));
}

static void none_visible(void)
{
    visible_as("");
}
static void unknown_visible(void)
{
    visible_as("7");
}
static void visible_until_unknown(void)
{
    visible_as("0,7");
}
static void visible_twice(void)
{
    visible_as("0,0");
}

static void *current_elsewhere(void *result)
{
    cuCtxGetCurrent(result);
    return NULL;
}

static void stacks(void)
{
    CUcontext primary = start(), made, now;
    pthread_t thread;
    SAY("bad_flags", cuCtxCreate(&made, NULL, 0x8000, 0));
    SAY("two_schedules", cuCtxCreate(&made, NULL, 3, 0));
    SAY("bad_device", cuCtxCreate(&made, NULL, 0, 9));
    cuCtxCreate(&made, NULL, 0, 0);
    pthread_create(&thread, NULL, current_elsewhere, &now);
    pthread_join(thread, NULL);
    SAY("other_thread_has_none", now == NULL);
    SAY("push_null", cuCtxPushCurrent(NULL));
    SAY("push_again", cuCtxPushCurrent(made));
    SAY("set_null", cuCtxSetCurrent(NULL));
    cuCtxGetCurrent(&now);
    SAY("set_null_pops", now == made);
    SAY("pop_without_output", cuCtxPopCurrent(NULL));
    cuCtxGetCurrent(&now);
    SAY("primary_is_left", now == primary);
    SAY("destroy_elsewhere", cuCtxDestroy(made));
    SAY("destroy_primary", cuCtxDestroy(primary));
}

static void destroyed_below(void)
{
    CUcontext lower, upper, now;
    CUdeviceptr address;
    CUdevice device;
    cuInit(0);
    cuCtxCreate(&lower, NULL, 0, 0);
    cuCtxCreate(&upper, NULL, 0, 0);
    cuCtxDestroy(lower);
    cuCtxDestroy(upper);
    SAY("get_current", cuCtxGetCurrent(&now));
    SAY("still_current", now == lower);
    SAY("alloc", cuMemAlloc(&address, 16));
    SAY("device", cuCtxGetDevice(&device));
    SAY("pop", cuCtxPopCurrent(&now));
}

static void settings(void)
{
    unsigned flags = 99;
    int least, greatest, active;
    size_t value = 0;
    CUfunc_cache cache;
    cuInit(0);
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    SAY("first_flags", flags);
    SAY("bad_flags", cuDevicePrimaryCtxSetFlags(0, 0x8000));
    CUcontext context = start();
    cuCtxGetFlags(&flags);
    SAY("flags", flags);
    SAY("set_while_active", cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    cuCtxGetFlags(&flags);
    SAY("flags_afterwards", flags);
    cuCtxGetApiVersion(context, &flags);
    SAY("api_version", flags);
    for (int limit = 0; limit <= 6; limit++)
        SAY("limit", cuCtxGetLimit(&value, limit) ? -1 : (long long)value);
    SAY("limit_99", cuCtxGetLimit(&value, 99));
    SAY("set_heap", cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 32 * MIB));
    cuCtxGetLimit(&value, CU_LIMIT_MALLOC_HEAP_SIZE);
    SAY("heap", value);
    cuCtxGetStreamPriorityRange(&least, &greatest);
    SAY("least_priority", least);
    SAY("greatest_priority", greatest);
    SAY("bad_cache", cuCtxSetCacheConfig(9));
    cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_L1);
    cuCtxGetCacheConfig(&cache);
    SAY("cache", cache);
    SAY("own_peer", cuCtxEnablePeerAccess(context, 0));
    SAY("disable_own_peer", cuCtxDisablePeerAccess(context));
}

static void reset(void)
{
    unsigned flags;
    int active;
    CUcontext context = start();
    CUdeviceptr address = allocate(64);
    SAY("reset", cuDevicePrimaryCtxReset(0));
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    SAY("active", active);
    SAY("alloc", cuMemAlloc(&address, 16));
    SAY("set_current", cuCtxSetCurrent(context));
    SAY("release", cuDevicePrimaryCtxRelease(0));
    SAY("release_again", cuDevicePrimaryCtxRelease(0));
    SAY("reset_inactive", cuDevicePrimaryCtxReset(0));
}

static void across_contexts(void)
{
    CUcontext first = start(), second;
    CUdeviceptr address = allocate(64), other = allocate(64);
    CUstream stream = new_stream(0);
    CUevent event = new_event();
    CUfunction idle = sample_function("idle");
    cuCtxCreate(&second, NULL, 0, 0);
    SAY("copy", cuMemcpyHtoD(address, &address, 4));
    SAY("peer_copy", cuMemcpyPeer(allocate(64), second, address, first, 64));
    SAY("record_elsewhere", cuEventRecord(event, NULL));
    SAY("record_at_home", cuEventRecord(event, stream));
    SAY("wait_elsewhere", cuStreamWaitEvent(NULL, event, 0));
    SAY("launch_elsewhere", cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SAY("free", cuMemFree(address));
    cuCtxSetCurrent(NULL);
    cuCtxSetCurrent(NULL);
    SAY("stream_without_context", cuStreamSynchronize(stream));
    SAY("event_without_context", cuEventQuery(event));
    SAY("null_stream_without_context", cuStreamSynchronize(NULL));
    SAY("copy_without_context", cuMemcpyHtoD(other, &address, 4));
    SAY("async_without_context", cuMemsetD8Async(other, 0, 4, stream));
    SAY("free_without_context", cuMemFree(other));
    SAY("destroy_without_context", cuStreamDestroy(stream));
    SAY("destroy_event_without_context", cuEventDestroy(event));
}

static void *entry(const char *name, int version, cuuint64_t flags)
{
    void *function = NULL;
    cuGetProcAddress(name, &function, version, flags, NULL);
    return function;
}

static void entry_points(void)
{
    void *function;
    SAY("versions_differ", entry("cuMemAlloc", 2000, 0) != entry("cuMemAlloc", 3020, 0));
    SAY("latest_stays", entry("cuMemAlloc", 3020, 0) == entry("cuMemAlloc", 13000, 0));
    SAY("per_thread_differs", entry("cuMemcpy", 12000, 1) != entry("cuMemcpy", 12000, 2));
    SAY("per_thread_falls_back", entry("cuMemAlloc", 12000, 1) == entry("cuMemAlloc", 12000, 2));
    SAY("graphics", entry("cuGraphicsGLRegisterBuffer", 12000, 0) != NULL);
    SAY("bad_flags", cuGetProcAddress("cuInit", &function, 12000, 8, NULL));
}

RUN_CASES(CASE(devices), CASE(none_visible), CASE(unknown_visible), CASE(visible_until_unknown),
          CASE(visible_twice), CASE(stacks), CASE(destroyed_below), CASE(settings), CASE(reset),
          CASE(across_contexts), CASE(entry_points))
