/* How references are counted, and in what order callbacks come. */
#include "cuda_probe.h"

static int order;

static void note_turn(void *digit)
{
    __atomic_store_n(&order, order * 10 + (int)(size_t)digit, __ATOMIC_RELEASE);
}

static void note_status(CUstream stream, CUresult status, void *result)
{
    (void)stream;
    *(int *)result = (int)status;
}

/* A destructor comes on another thread, some time later. */
static int settled_order(void)
{
    usleep(100000);
    return __atomic_load_n(&order, __ATOMIC_ACQUIRE);
}

static int is_active(void)
{
    unsigned flags;
    int active = -1;

    cuDevicePrimaryCtxGetState(0, &flags, &active);
    return active;
}

static void primary_context(void)
{
    CUcontext context = start();
    CUdeviceptr address;
    cuDevicePrimaryCtxRetain(&context, 0);
    SAY("first_release", cuDevicePrimaryCtxRelease(0));
    SAY("active", is_active());
    SAY("reset", cuDevicePrimaryCtxReset(0));
    SAY("active_after_reset", is_active());
    SAY("alloc_after_reset", cuMemAlloc(&address, 4));
    SAY("release_after_reset", cuDevicePrimaryCtxRelease(0));
    SAY("one_release_too_many", cuDevicePrimaryCtxRelease(0));
    SAY("retain_again", cuDevicePrimaryCtxRetain(&context, 0));
    SAY("active_again", is_active());
}

static void user_objects(void)
{
    CUuserObject object;
    CUgraph graph, clone;
    CUgraphExec exec;
    start();
    cuGraphCreate(&graph, 0);
    cuUserObjectCreate(&object, (void *)1, note_turn, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    SAY("retain_none", cuUserObjectRetain(object, 0));
    SAY("retain_too_many", cuUserObjectRetain(object, 1U << 31));
    SAY("retain_many", cuUserObjectRetain(object, 2000000));
    SAY("release_many", cuUserObjectRelease(object, 2000000));
    cuGraphRetainUserObject(graph, object, 2, 0);
    cuUserObjectRelease(object, 1);
    SAY("release_one_of_two", cuGraphReleaseUserObject(graph, object, 1));
    cuGraphClone(&clone, graph);
    cuGraphInstantiate(&exec, clone, 0);
    cuGraphDestroy(graph);
    SAY("while_a_clone_lives", settled_order());
    cuGraphDestroy(clone);
    SAY("while_an_exec_lives", settled_order());
    cuGraphExecDestroy(exec);
    SAY("at_last", settled_order());
}

static void host_functions(void)
{
    start();
    CUstream first = new_stream(CU_STREAM_NON_BLOCKING),
             second = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent event = new_event();
    cuLaunchHostFunc(first, note_turn, (void *)1);
    cuLaunchHostFunc(first, note_turn, (void *)2);
    cuEventRecord(event, first);
    cuStreamWaitEvent(second, event, 0);
    cuLaunchHostFunc(second, note_turn, (void *)3);
    SAY("destroy_while_due", cuStreamDestroy(first));
    SAY("destroy_awaited_event", cuEventDestroy(event));
    cuStreamSynchronize(second);
    SAY("order", order);
}

static void callbacks_after_a_fault(void)
{
    CUdeviceptr wild = 8;
    char zeroes[16] = {0};
    void *arguments[] = {zeroes, &wild, zeroes};
    int status = -1;
    CUdeviceptr on_device;
    unsigned *gate;
    start();
    CUfunction mixed = sample_function("mixed");
    CUstream stream = new_stream(0);
    cuMemHostAlloc((void **)&gate, sizeof *gate, CU_MEMHOSTALLOC_DEVICEMAP);
    cuMemHostGetDevicePointer(&on_device, gate, 0);
    *gate = 0;
    cuStreamWaitValue32(stream, on_device, 1, CU_STREAM_WAIT_VALUE_EQ);
    cuLaunchKernel(mixed, 1, 1, 1, 32, 1, 1, 0, stream, arguments, NULL);
    cuLaunchHostFunc(stream, note_turn, (void *)1);
    cuStreamAddCallback(stream, note_status, &status, 0);
    __atomic_store_n(gate, 1, __ATOMIC_RELEASE);
    SAY("synchronise", cuStreamSynchronize(stream));
    SAY("host_function", settled_order());
    SAY("callback", status);
}

RUN_CASES(CASE(primary_context), CASE(user_objects), CASE(host_functions),
          CASE(callbacks_after_a_fault))
