/* What the CUDA driver API answers in the corners that matter to leak and error-path tests. */
#include "probe.h"
#include <cuda.h>

static const char ptx[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                          ".visible .global .align 4 .b8 table[400];\n"
                          ".visible .entry store(.param .u64 out) {\n"
                          " .reg .b64 %rd<3>; .reg .b32 %r<2>;\n"
                          " ld.param.u64 %rd1, [out]; cvta.to.global.u64 %rd2, %rd1;\n"
                          " mov.u32 %r1, 42; st.global.u32 [%rd2], %r1; ret;\n}\n";

static CUcontext start(void)
{
    CUcontext ctx;
    cuInit(0);
    cuDevicePrimaryCtxRetain(&ctx, 0);
    cuCtxSetCurrent(ctx);
    return ctx;
}

static long long free_bytes(void)
{
    size_t available = 0, total = 0;
    cuMemGetInfo(&available, &total);
    return (long long)available;
}

static CUfunction store_kernel(void)
{
    CUmodule module;
    CUfunction function = NULL;
    cuModuleLoadData(&module, ptx);
    cuModuleGetFunction(&function, module, "store");
    return function;
}

static void before_init(void)
{
    int n;
    CUdeviceptr p;
    const char *name;
    SAY("device_count", cuDeviceGetCount(&n));
    SAY("alloc", cuMemAlloc(&p, 16));
    SAY("driver_version", cuDriverGetVersion(&n));
    SAY("error_name", cuGetErrorName(CUDA_ERROR_OUT_OF_MEMORY, &name));
    SAY("error_name_unknown", cuGetErrorName((CUresult)12345, &name));
    SAY("init_bad_flags", cuInit(1));
    SAY("init", cuInit(0));
    SAY("init_again", cuInit(0));
}

static void no_context(void)
{
    CUdeviceptr p;
    CUstream stream;
    CUcontext ctx;
    CUdevice device;
    size_t a, b;
    cuInit(0);
    SAY("alloc", cuMemAlloc(&p, 16));
    SAY("stream", cuStreamCreate(&stream, 0));
    SAY("mem_info", cuMemGetInfo(&a, &b));
    SAY("get_current", cuCtxGetCurrent(&ctx));
    SAY("current_is_null", ctx == NULL);
    SAY("pop", cuCtxPopCurrent(&ctx));
    SAY("device_99", cuDeviceGet(&device, 99));
}

static void alloc_arguments(void)
{
    CUdeviceptr p = 0;
    size_t pitch = 0;
    start();
    SAY("zero", cuMemAlloc(&p, 0));
    SAY("null_out", cuMemAlloc(NULL, 16));
    SAY("one_tebibyte", cuMemAlloc(&p, MIB * MIB));
    SAY("after_out_of_memory", cuMemAlloc(&p, 16));
    SAY("pitch", cuMemAllocPitch(&p, &pitch, 100, 10, 4));
    SAY("pitch_of_100", pitch);
    SAY("pitch_bad_element", cuMemAllocPitch(&p, &pitch, 100, 10, 3));
}

static void granularity(void)
{
    CUdeviceptr a, b, c, d;
    start();
    long long base = free_bytes();
    cuMemAlloc(&a, 1);
    SAY("used_after_1_byte", base - free_bytes());
    cuMemAlloc(&b, 1);
    SAY("used_after_second_byte", base - free_bytes());
    SAY("distance", b - a);
    cuMemAlloc(&c, 3 * MIB);
    SAY("used_after_3_mib", base - free_bytes());
    cuMemAlloc(&d, 64 * MIB);
    SAY("used_after_64_mib", base - free_bytes());
    cuMemFree(d);
    cuMemFree(c);
    cuMemFree(a);
    SAY("used_with_one_byte_left", base - free_bytes());
    cuMemFree(b);
    SAY("used_after_all_freed", base - free_bytes());
}

static void bad_frees(void)
{
    CUdeviceptr p, keep;
    int on_stack;
    start();
    cuMemAlloc(&keep, 4096);
    cuMemAlloc(&p, 4096);
    SAY("null", cuMemFree(0));
    SAY("interior", cuMemFree(p + 512));
    SAY("host_address", cuMemFree((CUdeviceptr)&on_stack));
    SAY("as_host_memory", cuMemFreeHost((void *)p));
    SAY("first", cuMemFree(p));
    SAY("second", cuMemFree(p));
}

static void copy_bounds(void)
{
    static char host[8192];
    CUdeviceptr p, base = 0;
    size_t size = 0;
    start();
    cuMemAlloc(&p, 1000);
    SAY("exact", cuMemcpyHtoD(p, host, 1000));
    SAY("one_past", cuMemcpyHtoD(p, host, 1001));
    SAY("zero_bytes", cuMemcpyHtoD(p, host, 0));
    SAY("memset_past", cuMemsetD8(p, 0, 4096));
    SAY("memset_misaligned", cuMemsetD32(p + 1, 0, 4));
    SAY("range", cuMemGetAddressRange(&base, &size, p + 999));
    SAY("range_size", size);
    cuMemFree(p);
    SAY("after_free", cuMemcpyDtoH(host, p, 16));
    SAY("range_after_free", cuMemGetAddressRange(&base, &size, p));
}

static void context_destroy(void)
{
    CUcontext second, now;
    CUdeviceptr p;
    start();
    long long base = free_bytes();
    SAY("create", cuCtxCreate(&second, NULL, 0, 0));
    cuMemAlloc(&p, 256 * MIB);
    SAY("destroy_with_live_memory", cuCtxDestroy(second));
    cuCtxGetCurrent(&now);
    SAY("previous_is_current", now != NULL && now != second);
    SAY("memory_came_back", base - free_bytes() < (long long)(16 * MIB));
    SAY("free_afterwards", cuMemFree(p));
    SAY("destroy_null", cuCtxDestroy(NULL));
}

static void primary_context(void)
{
    CUcontext first, again;
    CUdeviceptr p;
    unsigned flags;
    int active;
    cuInit(0);
    SAY("release_unretained", cuDevicePrimaryCtxRelease(0));
    first = start();
    cuDevicePrimaryCtxRetain(&again, 0);
    SAY("same_handle", first == again);
    cuMemAlloc(&p, MIB);
    cuDevicePrimaryCtxRelease(0);
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    SAY("active_after_one_release", active);
    cuDevicePrimaryCtxRelease(0);
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    SAY("active_after_both", active);
    SAY("alloc_in_released", cuMemAlloc(&p, 16));
    cuDevicePrimaryCtxRetain(&again, 0);
    SAY("same_handle_when_retained_anew", first == again);
    SAY("alloc_when_retained_anew", cuMemAlloc(&p, 16));
}

static void events(void)
{
    CUevent a, b, untimed;
    float ms;
    start();
    cuEventCreate(&a, 0);
    cuEventCreate(&b, 0);
    cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING);
    SAY("query_unrecorded", cuEventQuery(a));
    SAY("elapsed_unrecorded", cuEventElapsedTime(&ms, a, b));
    cuEventRecord(a, NULL);
    cuEventRecord(b, NULL);
    cuEventRecord(untimed, NULL);
    cuCtxSynchronize();
    SAY("elapsed", cuEventElapsedTime(&ms, a, b));
    SAY("elapsed_untimed", cuEventElapsedTime(&ms, a, untimed));
    SAY("destroy_null_event", cuEventDestroy(NULL));
    SAY("destroy_null_stream", cuStreamDestroy(NULL));
}

static void host_memory(void)
{
    void *pinned = NULL;
    char *own = aligned_alloc(4096, 8192);
    start();
    SAY("alloc_zero", cuMemAllocHost(&pinned, 0));
    SAY("alloc", cuMemAllocHost(&pinned, 4096));
    SAY("free_as_device", cuMemFree((CUdeviceptr)pinned));
    SAY("register", cuMemHostRegister(own, 8192, 0));
    SAY("register_again", cuMemHostRegister(own, 8192, 0));
    SAY("unregister", cuMemHostUnregister(own));
    SAY("unregister_again", cuMemHostUnregister(own));
    SAY("free_malloced", cuMemFreeHost(own));
    free(own);
}

static long long pool_attribute(CUmemoryPool pool, CUmemPool_attribute which)
{
    cuuint64_t value = 0;
    cuMemPoolGetAttribute(pool, which, &value);
    return (long long)value;
}

static void pools(void)
{
    CUmemoryPool pool;
    CUdeviceptr p;
    cuuint64_t keep_all = ~0ULL;
    start();
    cuDeviceGetDefaultMemPool(&pool, 0);
    SAY("alloc", cuMemAllocAsync(&p, 1000, NULL));
    SAY("used", pool_attribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT));
    SAY("reserved", pool_attribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT));
    cuMemFreeAsync(p, NULL);
    cuStreamSynchronize(NULL);
    SAY("reserved_after_sync", pool_attribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT));
    cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &keep_all);
    cuMemAllocAsync(&p, 40 * MIB, NULL);
    cuMemFreeAsync(p, NULL);
    cuStreamSynchronize(NULL);
    SAY("reserved_with_threshold", pool_attribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT));
    cuMemPoolTrimTo(pool, 0);
    SAY("reserved_after_trim", pool_attribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT));
    SAY("destroy_default", cuMemPoolDestroy(pool));
}

static void virtual_memory(void)
{
    CUmemAllocationProp prop = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = 0}};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr va;
    size_t grain = 0;
    start();
    cuMemGetAllocationGranularity(&grain, &prop, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    SAY("granularity", grain);
    SAY("create_unaligned", cuMemCreate(&handle, 4096, &prop, 0));
    long long base = free_bytes();
    SAY("reserve", cuMemAddressReserve(&va, 64 * MIB, 0, 0, 0));
    SAY("used_after_reserve", base - free_bytes());
    SAY("create", cuMemCreate(&handle, 64 * MIB, &prop, 0));
    SAY("map", cuMemMap(va, 64 * MIB, 0, handle, 0));
    SAY("release_while_mapped", cuMemRelease(handle));
    SAY("used_after_release", base - free_bytes());
    SAY("address_free_while_mapped", cuMemAddressFree(va, 64 * MIB));
    SAY("unmap", cuMemUnmap(va, 64 * MIB));
    SAY("used_after_unmap", base - free_bytes());
    SAY("address_free", cuMemAddressFree(va, 64 * MIB));
}

static void modules(void)
{
    CUmodule module;
    CUfunction function;
    CUdeviceptr global;
    size_t size = 0;
    start();
    SAY("not_an_image", cuModuleLoadData(&module, "these words are no module"));
    SAY("broken_ptx",
        cuModuleLoadData(&module, ".version 7.0\n.target sm_75\n.address_size 64\n.entry k( {"));
    SAY("missing_file", cuModuleLoad(&module, "no-such-file.ptx"));
    SAY("load", cuModuleLoadData(&module, ptx));
    SAY("missing_function", cuModuleGetFunction(&function, module, "absent"));
    SAY("global", cuModuleGetGlobal(&global, &size, module, "table"));
    SAY("global_size", size);
    SAY("free_global", cuMemFree(global));
    SAY("unload", cuModuleUnload(module));
}

static void launch(void)
{
    CUdeviceptr p;
    void *args[] = {&p};
    int value = 0;
    start();
    CUfunction f = store_kernel();
    cuMemAlloc(&p, 4);
    SAY("block_of_2048", cuLaunchKernel(f, 1, 1, 1, 2048, 1, 1, 0, NULL, args, NULL));
    SAY("empty_grid", cuLaunchKernel(f, 0, 1, 1, 1, 1, 1, 0, NULL, args, NULL));
    SAY("too_much_shared", cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, MIB, NULL, args, NULL));
    SAY("good", cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, NULL, args, NULL));
    cuMemcpyDtoH(&value, p, 4);
    SAY("result", value);
}

static void sticky_error(void)
{
    CUdeviceptr good, bad = 0;
    CUstream stream;
    void *args[] = {&bad};
    int n;
    start();
    CUfunction f = store_kernel();
    cuMemAlloc(&good, 4);
    SAY("launch", cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, NULL, args, NULL));
    SAY("sync", cuCtxSynchronize());
    SAY("sync_again", cuCtxSynchronize());
    SAY("alloc", cuMemAlloc(&bad, 4));
    SAY("free", cuMemFree(good));
    SAY("stream", cuStreamCreate(&stream, 0));
    SAY("device_count", cuDeviceGetCount(&n));
}

static void capture(void)
{
    CUstream stream;
    CUgraph graph = NULL;
    CUdeviceptr p;
    start();
    cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    SAY("end_without_begin", cuStreamEndCapture(stream, &graph));
    SAY("begin", cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    SAY("alloc_while_capturing", cuMemAlloc(&p, 16));
    SAY("end", cuStreamEndCapture(stream, &graph));
    SAY("graph_is_null", graph == NULL);
}

static void after_fork(void)
{
    CUdeviceptr p;
    start();
    if (fork() == 0) {
        SAY("child_alloc", cuMemAlloc(&p, 16));
        SAY("child_init", cuInit(0));
        _exit(0);
    }
    wait(NULL);
    SAY("parent_alloc", cuMemAlloc(&p, 16));
}

static CUdeviceptr freed_late;
static void free_late(void)
{
    SAY("free", cuMemFree(freed_late));
}

static void atexit_registered_before_init(void)
{
    atexit(free_late);
    start();
    cuMemAlloc(&freed_late, 16);
}

static void atexit_registered_after_init(void)
{
    start();
    cuMemAlloc(&freed_late, 16);
    atexit(free_late);
}

static void proc_address(void)
{
    void *fn = NULL;
    CUdriverProcAddressQueryResult found;
    SAY("known", cuGetProcAddress("cuMemAlloc", &fn, 12000, 0, &found));
    SAY("known_found", fn != NULL);
    SAY("unknown", cuGetProcAddress("cuNoSuchCall", &fn, 12000, 0, &found));
    SAY("unknown_status", found);
    SAY("too_old", cuGetProcAddress("cuMemAllocAsync", &fn, 10000, 0, &found));
    SAY("too_old_status", found);
    SAY("suffixed_name", cuGetProcAddress("cuMemAlloc_v2", &fn, 12000, 0, &found));
    SAY("suffixed_status", found);
    SAY("newer_than_driver", cuGetProcAddress("cuMemAlloc", &fn, 99000, 0, &found));
}

int main(int argc, char **argv)
{
    static const struct probe_case cases[] = {
        CASE(before_init),
        CASE(no_context),
        CASE(alloc_arguments),
        CASE(granularity),
        CASE(bad_frees),
        CASE(copy_bounds),
        CASE(context_destroy),
        CASE(primary_context),
        CASE(events),
        CASE(host_memory),
        CASE(pools),
        CASE(virtual_memory),
        CASE(modules),
        CASE(launch),
        CASE(sticky_error),
        CASE(capture),
        CASE(after_fork),
        CASE(atexit_registered_before_init),
        CASE(atexit_registered_after_init),
        CASE(proc_address),
    };
    return probe_main(cases, sizeof cases / sizeof *cases, argc, argv);
}
