/* The runtime, as a program that nvcc compiled meets it. */
#include "probe.h"

#include <cuda.h>

__device__ int table[4] = {1, 2, 3, 4};
__constant__ float scale = 2;
__managed__ int counter = 5;

__global__ void idle(int)
{
}
__global__ void __launch_bounds__(64) narrow()
{
}
__global__ void store(int *out)
{
    *out = table[0] + (int)scale + counter;
}

static int int_at(const void *address)
{
    int value = -1;
    cudaMemcpy(&value, address, sizeof value, cudaMemcpyDefault);
    return value;
}

static int *allocate(size_t size)
{
    int *address = nullptr;
    cudaMalloc(&address, size);
    return address;
}

static int primary_is_active()
{
    unsigned flags;
    int active = -1;
    cuDevicePrimaryCtxGetState(0, &flags, &active);
    return active;
}

static void devices()
{
    cudaDeviceProp properties;
    unsigned flags;
    int value;
    SAY("last_error_first", cudaGetLastError());
    SAY("started_by_last_error", cuDeviceGetCount(&value));
    SAY("device", cudaGetDevice(&value));
    SAY("properties", cudaGetDeviceProperties(&properties, 0));
    SAY("processors", properties.multiProcessorCount);
    SAY("shared", properties.sharedMemPerBlockOptin);
    SAY("texture_depth", properties.maxTexture3D[2]);
    SAY("cluster_launch", properties.clusterLaunch);
    SAY("properties_of_9", cudaGetDeviceProperties(&properties, 9));
    SAY("bad_attribute", cudaDeviceGetAttribute(&value, (cudaDeviceAttr)999, 0));
    cudaGetDeviceFlags(&flags);
    SAY("flags", flags);
    SAY("active_after_queries", primary_is_active());
    SAY("set_flags", cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    SAY("active_after_set_flags", primary_is_active());
    cudaGetDeviceFlags(&flags);
    SAY("flags_afterwards", flags);
    SAY("bad_flags", cudaSetDeviceFlags(0x8000));
    SAY("own_peer", cudaDeviceEnablePeerAccess(0, 0));
    cudaDeviceReset();
    SAY("active_after_reset", primary_is_active());
    SAY("last_error_after_reset", cudaGetLastError());
    SAY("free_null", cudaFree(nullptr));
    SAY("active_after_free_null", primary_is_active());
    SAY("unknown_name", strcmp(cudaGetErrorName((cudaError_t)12345), "unrecognized error code"));
    SAY("text", strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory"));
}

static void no_device()
{
    int count = -1;
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    SAY("count", cudaGetDeviceCount(&count));
    SAY("malloc", cudaMalloc((void **)&count, 4));
    SAY("last_error", cudaGetLastError());
    SAY("last_error_again", cudaGetLastError());
}

static void driver_contexts()
{
    CUcontext made, now;
    cuInit(0);
    cuCtxCreate(&made, nullptr, 0, 0);
    cuPointerGetAttribute(&now, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)allocate(4));
    SAY("uses_the_current", now == made);
    SAY("primary_active", primary_is_active());
    cudaSetDevice(0);
    cuCtxGetCurrent(&now);
    SAY("set_device_replaces_it", now != made);
    cuDevicePrimaryCtxReset(0);
    SAY("malloc_after_driver_reset", allocate(4) != nullptr);
}

static void symbols()
{
    int value = 0;
    size_t size;
    void *address;
    SAY("read", cudaMemcpyFromSymbol(&value, table, 4, 8));
    SAY("value", value);
    SAY("past_the_end", cudaMemcpyToSymbol(table, &value, 4, 16));
    SAY("wrong_way", cudaMemcpyToSymbol(table, &value, 4, 0, cudaMemcpyDeviceToHost));
    SAY("not_a_symbol", cudaGetSymbolAddress(&address, value));
    cudaGetSymbolSize(&size, table);
    SAY("size", size);
    cudaMemcpyToSymbol(table, &value, 4);
    cudaGetSymbolAddress(&address, table);
    SAY("written", int_at(address));
    SAY("free", cudaFree(address));
    cudaGetSymbolAddress(&address, scale);
    SAY("constant", int_at(address));
    SAY("managed", counter);
    cudaDeviceReset();
    cudaMemcpyFromSymbol(&value, table, 4);
    SAY("after_reset", value);
}

static void managed_first()
{
    SAY("value", counter);
}

static void launches()
{
    cudaFuncAttributes attributes;
    int blocks, threads;
    idle<<<1, 2048>>>(1);
    SAY("large_block", cudaGetLastError());
    idle<<<0, 1>>>(1);
    SAY("empty_grid", cudaGetLastError());
    idle<<<1, 1, 100000>>>(1);
    SAY("much_shared", cudaGetLastError());
    narrow<<<1, 128>>>();
    SAY("beyond_own_bound", cudaGetLastError());
    SAY("not_a_kernel", cudaLaunchKernel((void *)int_at, 1, 1, nullptr, 0, nullptr));
    SAY("null_kernel", cudaLaunchKernel((void *)nullptr, 1, 1, nullptr, 0, nullptr));
    SAY("attributes_of_no_kernel", cudaFuncGetAttributes(&attributes, (void *)int_at));
    cudaGetLastError();
    idle<<<2, 32>>>(1);
    SAY("good", cudaGetLastError());
    cudaFuncGetAttributes(&attributes, narrow);
    SAY("own_bound", attributes.maxThreadsPerBlock);
    cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, idle);
    SAY("best_grid", blocks);
    SAY("best_block", threads);
}

static void kernel_faults()
{
    int device, *good = allocate(4);
    store<<<1, 1>>>(good);
    SAY("result", int_at(good));
    store<<<1, 1>>>(nullptr);
    SAY("synchronise", cudaDeviceSynchronize());
    SAY("last_error", cudaGetLastError());
    SAY("last_error_again", cudaGetLastError());
    SAY("free", cudaFree(good));
    SAY("get_device", cudaGetDevice(&device));
    SAY("set_device", cudaSetDevice(0));
    SAY("reset", cudaDeviceReset());
    SAY("malloc_after_reset", cudaMalloc(&good, 4));
}

static void copies()
{
    int host[64], *a = allocate(256), *b = allocate(256);
    size_t pitch = 1;
    void *address = host;
    cudaPitchedPtr box;
    for (int i = 0; i < 64; i++)
        host[i] = i;
    cudaMemcpy(a, host, 256, cudaMemcpyHostToDevice);
    SAY("swapped_kind", cudaMemcpy(host, a, 4, cudaMemcpyHostToDevice));
    SAY("devices_as_hosts", cudaMemcpy(b, a, 4, cudaMemcpyHostToHost));
    SAY("device_as_source_host", cudaMemcpy(b, a, 4, cudaMemcpyHostToDevice));
    SAY("host_as_source_device", cudaMemcpy(b, host, 4, cudaMemcpyDeviceToDevice));
    SAY("null", cudaMemcpy(nullptr, host, 4, cudaMemcpyDefault));
    SAY("nothing", cudaMemcpy(nullptr, nullptr, 0, (cudaMemcpyKind)9));
    SAY("narrow_pitch", cudaMemcpy2D(b, 4, a, 16, 8, 2, cudaMemcpyDefault));
    SAY("flat", cudaMemcpy2D(b, 8, a, 16, 8, 2, cudaMemcpyDeviceToDevice));
    SAY("flat_result", int_at(b + 3));
    SAY("peer", cudaMemcpyPeer(b, 0, a, 0, 4));
    SAY("peer_9", cudaMemcpyPeer(b, 9, a, 0, 4));
    SAY("fill_host", cudaMemset(host, 0, 4));
    SAY("pitch_of_nothing", cudaMallocPitch(&address, &pitch, 0, 4));
    SAY("pitch_of_nothing_is_null", !address && !pitch);
    SAY("managed_nothing", cudaMallocManaged(&address, 0));
    SAY("box", cudaMalloc3D(&box, {100, 3, 2}));
    SAY("box_pitch", box.pitch);
    SAY("fill_box", cudaMemset3D(box, 1, {100, 3, 2}));
    SAY("fill_box_result", int_at((char *)box.ptr + 5 * box.pitch));
    cudaMallocHost(&address, 16);
    SAY("free_pinned_as_device", cudaFree(address));
    SAY("free_device_as_pinned", cudaFreeHost(a));
}

static void arrays()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int2>(),
                          odd = {8, 16, 0, 0, cudaChannelFormatKindSigned};
    cudaArray_t array;
    cudaExtent extent;
    cudaMemcpy3DParms box = {};
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    int host[32], got[4] = {};
    for (int i = 0; i < 32; i++)
        host[i] = i;
    SAY("odd_format", cudaMallocArray(&array, &odd, 4, 4));
    SAY("no_width", cudaMallocArray(&array, &format, 0, 4));
    cudaMallocArray(&array, &format, 4, 4);
    cudaArrayGetInfo(&odd, &extent, nullptr, array);
    SAY("format", odd.x + odd.y + odd.z);
    SAY("depth", extent.depth);
    SAY("copy_in", cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyHostToDevice));
    SAY("wrong_way", cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyDeviceToHost));
    box.srcArray = array, box.srcPos = {1, 2, 0}, box.dstPtr = {got, 16, 2, 1},
    box.extent = {2, 1, 1};
    box.kind = cudaMemcpyDeviceToHost;
    SAY("copy_out", cudaMemcpy3D(&box));
    SAY("texel", got[3]);
    resource.res.array.array = array;
    SAY("texture", cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    sampling.readMode = cudaReadModeNormalizedFloat;
    cudaGetTextureObjectTextureDesc(&sampling, texture);
    SAY("read_mode", sampling.readMode);
    sampling.filterMode = cudaFilterModeLinear;
    SAY("filtered_integers", cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    SAY("free_null", cudaFreeArray(nullptr));
    SAY("free_null_mipmap", cudaFreeMipmappedArray(nullptr));
}

static void hold(void *open)
{
    while (!__atomic_load_n((int *)open, __ATOMIC_ACQUIRE))
        usleep(100);
}

static void streams_and_graphs()
{
    int open = 0, argument = 3, *a = allocate(4);
    void *arguments[] = {&argument};
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphNode_t node, copy;
    cudaGraphExec_t exec;
    cudaKernelNodeParams launch = {(void *)idle, 1, 1, 0, arguments, nullptr};
    cudaStreamCreate(&stream);
    cudaLaunchHostFunc(stream, hold, &open);
    SAY("query", cudaStreamQuery(stream));
    SAY("not_ready_is_no_last_error", cudaGetLastError());
    __atomic_store_n(&open, 1, __ATOMIC_RELEASE);
    cudaStreamSynchronize(stream);
    cudaGraphCreate(&graph, 0);
    SAY("kernel_node", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
    argument = 4;
    cudaGraphKernelNodeGetParams(node, &launch);
    SAY("same_function", launch.func == (void *)idle);
    SAY("argument_was_copied", *(int *)launch.kernelParams[0]);
    SAY("copy_node",
        cudaGraphAddMemcpyNode1D(&copy, graph, &node, 1, a, &argument, 4, cudaMemcpyHostToDevice));
    cudaGraphInstantiate(&exec, graph);
    argument = 6;
    SAY("launch", cudaGraphLaunch(exec, stream));
    cudaStreamSynchronize(stream);
    SAY("source_is_read_at_launch", int_at(a));
    SAY("capture_per_thread",
        cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    idle<<<1, 1, 0, cudaStreamPerThread>>>(1);
    SAY("end", cudaStreamEndCapture(cudaStreamPerThread, &graph));
    SAY("destroy_null_stream", cudaStreamDestroy(nullptr));
    SAY("destroy_null_event", cudaEventDestroy(nullptr));
}

static void after_fork()
{
    int count;
    cudaGetDeviceCount(&count);
    if (fork() == 0) {
        SAY("malloc", allocate(4) ? 0 : cudaGetLastError());
        SAY("count", cudaGetDeviceCount(&count));
        _exit(0);
    }
    wait(nullptr);
}

int main(int argc, char **argv)
{
    static const probe_case cases[] = {
        CASE(devices),       CASE(no_device),          CASE(driver_contexts), CASE(symbols),
        CASE(managed_first), CASE(launches),           CASE(kernel_faults),   CASE(copies),
        CASE(arrays),        CASE(streams_and_graphs), CASE(after_fork)};
    return probe_main(cases, sizeof cases / sizeof *cases, argc, argv);
}
