/* Stream capture and graphs. */
#include "cuda_probe.h"

static CUcontext context;

static CUstream capturing(CUstreamCaptureMode mode)
{
    CUstream stream = new_stream(0);
    cuStreamBeginCapture(stream, mode);
    return stream;
}

static int status_of(CUstream stream)
{
    CUstreamCaptureStatus status = 9;
    CUresult error = cuStreamIsCapturing(stream, &status);
    return error ? -(int)error : (int)status;
}

static void fork_and_join(void)
{
    start();
    CUdeviceptr a = allocate(8), b = allocate(8);
    CUstream side = new_stream(0);
    CUevent forked = new_event(), joined = new_event();
    CUgraph graph;
    CUgraphExec exec;
    size_t count = 0;
    int calls = 0;
    cuMemsetD32(b, 0, 2);
    CUstream stream = capturing(CU_STREAM_CAPTURE_MODE_GLOBAL);
    SAY("begin_again", cuStreamBeginCapture(stream, 0));
    SAY("legacy_status", status_of(NULL));
    cuMemsetD32Async(a, 7, 2, stream);
    cuEventRecord(forked, stream);
    cuStreamWaitEvent(side, forked, 0);
    SAY("side_status", status_of(side));
    cuMemcpyDtoDAsync(b, a, 8, side);
    cuLaunchHostFunc(stream, count_call, &calls);
    cuEventRecord(joined, side);
    cuStreamWaitEvent(stream, joined, 0);
    cuStreamGetCaptureInfo(stream, &(CUstreamCaptureStatus){0}, NULL, NULL,
                           &(const CUgraphNode *){0}, NULL, &count);
    SAY("tails", count);
    SAY("end", cuStreamEndCapture(stream, &graph));
    SAY("side_afterwards", status_of(side));
    SAY("query_captured_event", cuEventQuery(joined));
    SAY("wait_for_captured_event", cuStreamWaitEvent(side, joined, 0));
    SAY("nothing_ran", int_at(b));
    cuGraphGetNodes(graph, NULL, &count);
    SAY("nodes", count);
    cuGraphGetEdges(graph, NULL, NULL, NULL, &count);
    SAY("edges", count);
    SAY("instantiate", cuGraphInstantiate(&exec, graph, 0));
    cuGraphDestroy(graph);
    cuGraphLaunch(exec, stream);
    cuGraphLaunch(exec, stream);
    cuStreamSynchronize(stream);
    SAY("result", int_at(b));
    SAY("calls", calls);
    SAY("destroy", cuGraphExecDestroy(exec));
    SAY("destroy_null", cuGraphDestroy(NULL));
    SAY("destroy_null_exec", cuGraphExecDestroy(NULL));
}

#define DURING_CAPTURE(key, mode, action) \
    do { \
        CUgraph graph; \
        CUstream stream = capturing(mode); \
        SAY(key, action); \
        SAY(key "_end", cuStreamEndCapture(stream, &graph)); \
    } while (0)

static void forbidden(void)
{
    start();
    CUdeviceptr a = allocate(8), b = allocate(8), made;
    CUstream other = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event(), outside = new_event();
    CUstreamCaptureMode relaxed = CU_STREAM_CAPTURE_MODE_RELAXED;
    void *pinned;
    cuEventRecord(outside, other);
    SAY("capture_legacy", cuStreamBeginCapture(NULL, 0));
    SAY("bad_mode", cuStreamBeginCapture(other, 9));
    DURING_CAPTURE("synchronise", 0, cuStreamSynchronize(stream));
    DURING_CAPTURE("query", 0, cuStreamQuery(stream));
    DURING_CAPTURE("synchronise_other", 0, cuStreamSynchronize(other));
    DURING_CAPTURE("query_other_event", 0, cuEventQuery(outside));
    DURING_CAPTURE("synchronise_context", 2, cuCtxSynchronize());
    DURING_CAPTURE("legacy_copy", 2, cuMemcpyDtoD(a, b, 8));
    DURING_CAPTURE("other_stream", 0, cuMemsetD8Async(a, 0, 8, other));
    DURING_CAPTURE("free", 0, cuMemFree(b));
    DURING_CAPTURE("pin", 1, cuMemAllocHost(&pinned, 8));
    DURING_CAPTURE("relaxed_alloc", 2, cuMemAlloc(&made, 8));
    DURING_CAPTURE("captured_event", 0, (cuEventRecord(event, stream), cuEventQuery(event)));
    DURING_CAPTURE("outside_event", 0, cuStreamWaitEvent(stream, outside, 0));
    DURING_CAPTURE("callback", 0, cuStreamAddCallback(stream, (CUstreamCallback)abort, NULL, 0));
    DURING_CAPTURE("after_failure", 0, (cuStreamQuery(stream), cuMemsetD8Async(a, 0, 8, stream)));
    DURING_CAPTURE("status_after_failure", 0, (cuStreamQuery(stream), status_of(stream)));
    DURING_CAPTURE("bad_argument", 0, cuMemsetD8Async(a, 0, 4096, stream));
    DURING_CAPTURE("unjoined", 0,
                   (cuEventRecord(event, stream), cuStreamWaitEvent(other, event, 0),
                    cuMemsetD8Async(a, 0, 8, other)));
    DURING_CAPTURE("end_elsewhere", 0,
                   (cuEventRecord(event, stream), cuStreamWaitEvent(other, event, 0),
                    cuStreamEndCapture(other, &graph)));
    cuThreadExchangeStreamCaptureMode(&relaxed);
    SAY("former_mode", relaxed);
    DURING_CAPTURE("alloc_in_relaxed_thread", 0, cuMemAlloc(&made, 8));
}

static CUgraphNode add_fill(CUgraph graph, CUgraphNode after, CUdeviceptr address, unsigned value)
{
    CUgraphNode node = NULL;
    cuGraphAddMemsetNode(&node, graph, &after, after != NULL,
                         &(CUDA_MEMSET_NODE_PARAMS){address, 0, value, 4, 1, 1}, context);
    return node;
}

static int run(CUgraphExec exec, CUdeviceptr address)
{
    CUresult error = cuGraphLaunch(exec, NULL);
    return error ? -(int)error : int_at(address);
}

static void by_hand(void)
{
    context = start();
    CUdeviceptr a = allocate(8);
    CUgraph graph, clone, outer, inner;
    CUgraphNode found, nodes[4] = {0};
    CUgraphExec exec, nested;
    CUgraphExecUpdateResultInfo update;
    CUgraphNodeType type;
    size_t count = 4;
    SAY("bad_flags", cuGraphCreate(&graph, 1));
    cuGraphCreate(&graph, 0);
    CUgraphNode last = add_fill(graph, NULL, a, 2), first = add_fill(graph, NULL, a, 1);
    SAY("fill_outside", add_fill(graph, NULL, a + 4096, 1) != NULL);
    SAY("edge", cuGraphAddDependencies(graph, &first, &last, NULL, 1));
    SAY("edge_again", cuGraphAddDependencies(graph, &first, &last, NULL, 1));
    SAY("edge_to_itself", cuGraphAddDependencies(graph, &first, &first, NULL, 1));
    SAY("cycle", cuGraphAddDependencies(graph, &last, &first, NULL, 1));
    SAY("instantiate_cycle", cuGraphInstantiate(&exec, graph, 0));
    SAY("remove", cuGraphRemoveDependencies(graph, &last, &first, NULL, 1));
    SAY("remove_again", cuGraphRemoveDependencies(graph, &last, &first, NULL, 1));
    cuGraphGetRootNodes(graph, nodes, &count);
    SAY("roots", count);
    SAY("root", nodes[0] == first);
    cuGraphNodeGetType(first, &type);
    SAY("type", type);
    SAY("parameters_of_another_type", cuGraphHostNodeGetParams(first, &(CUDA_HOST_NODE_PARAMS){0}));
    SAY("instantiate_bad_flags", cuGraphInstantiate(&exec, graph, 256));
    cuGraphInstantiate(&exec, graph, 0);
    SAY("result", run(exec, a));
    CUDA_MEMSET_NODE_PARAMS fill = {a, 0, 3, 4, 1, 1};
    cuGraphMemsetNodeSetParams(last, &fill);
    SAY("exec_is_a_copy", run(exec, a));
    SAY("update", cuGraphExecUpdate(exec, graph, &update));
    SAY("updated", run(exec, a));
    fill.value = 4;
    SAY("set_in_exec", cuGraphExecMemsetNodeSetParams(exec, last, &fill, context));
    SAY("set", run(exec, a));
    SAY("disable", cuGraphNodeSetEnabled(exec, last, 0));
    SAY("disabled", run(exec, a));
    cuGraphClone(&clone, graph);
    SAY("find", cuGraphNodeFindInClone(&found, last, clone));
    SAY("foreign_dependency", cuGraphAddEmptyNode(&nodes[0], graph, &found, 1));
    SAY("foreign_node_in_exec", cuGraphExecMemsetNodeSetParams(exec, found, &fill, context));
    cuGraphDestroyNode(found);
    SAY("update_other_shape", cuGraphExecUpdate(exec, clone, &update));
    SAY("update_result", update.result);
    cuGraphCreate(&outer, 0);
    SAY("child", cuGraphAddChildGraphNode(&found, outer, NULL, 0, graph));
    cuGraphChildGraphNodeGetGraph(found, &inner);
    SAY("child_is_a_copy", inner != graph);
    SAY("destroy_child", cuGraphDestroy(inner));
    cuGraphInstantiate(&nested, outer, 0);
    SAY("nested", run(nested, a));
    DURING_CAPTURE("launch_in_capture", 0, cuGraphLaunch(nested, stream));
}

static long long graph_memory(CUgraphMem_attribute which)
{
    cuuint64_t value = 0;
    cuDeviceGetGraphMemAttribute(0, which, &value);
    return (long long)value;
}

static void memory_nodes(void)
{
    start();
    CUstream stream = capturing(0);
    CUdeviceptr address;
    CUgraph graph, clone;
    CUgraphExec exec, second;
    SAY("alloc", cuMemAllocAsync(&address, 64, stream));
    cuMemsetD32Async(address, 6, 16, stream);
    SAY("end", cuStreamEndCapture(stream, &graph));
    SAY("clone", cuGraphClone(&clone, graph));
    cuGraphInstantiate(&exec, graph, 0);
    SAY("second_exec", cuGraphInstantiate(&second, graph, 0));
    SAY("first_launch", run(exec, address));
    SAY("used", graph_memory(CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT));
    SAY("launch_before_free", run(exec, address));
    SAY("free", cuMemFreeAsync(address, NULL));
    SAY("launch_after_free", run(exec, address));
    cuGraphExecDestroy(exec);
    SAY("outlives_exec", int_at(address));
    cuMemFree(address);
    cuGraphInstantiate(&exec, graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
    run(exec, address);
    SAY("auto_free", run(exec, address));
    cuMemFree(address);
    SAY("reserved", graph_memory(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT));
    cuDeviceGraphMemTrim(0);
    SAY("reserved_after_trim", graph_memory(CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT));
    cuMemAllocAsync(&address, 64, NULL);
    cuCtxSynchronize();
    DURING_CAPTURE("free_from_outside", 0, cuMemFreeAsync(address, stream));
}

static void user_objects(void)
{
    static int destroyed;
    CUuserObject object;
    CUgraph graph;
    CUgraphExec exec;
    start();
    SAY("no_flags", cuUserObjectCreate(&object, &destroyed, count_call, 1, 0));
    SAY("no_references", cuUserObjectCreate(&object, &destroyed, count_call, 0, 1));
    cuUserObjectCreate(&object, &destroyed, count_call, 2, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    cuGraphCreate(&graph, 0);
    SAY("move", cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    cuUserObjectRelease(object, 1);
    cuGraphInstantiate(&exec, graph, 0);
    cuGraphDestroy(graph);
    usleep(100000);
    SAY("held_by_exec", destroyed);
    cuGraphExecDestroy(exec);
    cuCtxSynchronize();
    usleep(100000);
    SAY("destroyed", destroyed);
}

RUN_CASES(CASE(fork_and_join), CASE(forbidden), CASE(by_hand), CASE(memory_nodes),
          CASE(user_objects))
