/* Streams, events and host callbacks. */
#include "cuda_probe.h"

#include <pthread.h>

static void properties(void)
{
    CUcontext context = start(), found;
    CUstream stream;
    CUevent event;
    CUstreamAttrValue value = {0};
    unsigned flags = 9;
    int priority;
    SAY("bad_flags", cuStreamCreate(&stream, 8));
    SAY("null_output", cuStreamCreate(NULL, 0));
    cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -99);
    cuStreamGetPriority(stream, &priority);
    SAY("clamped_priority", priority);
    cuStreamGetFlags(stream, &flags);
    SAY("flags", flags);
    cuStreamGetFlags(CU_STREAM_PER_THREAD, &flags);
    SAY("per_thread_flags", flags);
    cuStreamGetCtx(NULL, &found);
    SAY("context_of_null", found == context);
    cuStreamGetAttribute(stream, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value);
    SAY("policy", value.syncPolicy);
    cuStreamGetAttribute(stream, CU_STREAM_ATTRIBUTE_PRIORITY, &value);
    SAY("priority_attribute", value.priority);
    SAY("bad_attribute", cuStreamGetAttribute(stream, 2, &value));
    SAY("destroy_legacy", cuStreamDestroy(CU_STREAM_LEGACY));
    SAY("destroy_per_thread", cuStreamDestroy(CU_STREAM_PER_THREAD));
    SAY("bad_event_flags", cuEventCreate(&event, 64));
    SAY("timed_interprocess", cuEventCreate(&event, CU_EVENT_INTERPROCESS));
    SAY("wait_for_null", cuStreamWaitEvent(stream, NULL, 0));
    SAY("wait_for_unrecorded", cuStreamWaitEvent(stream, new_event(), 0));
    SAY("wait_with_bad_flags", cuStreamWaitEvent(stream, new_event(), 8));
    SAY("record_null", cuEventRecord(NULL, stream));
    SAY("external_record", cuEventRecordWithFlags(new_event(), stream, CU_EVENT_RECORD_EXTERNAL));
    SAY("null_function", cuLaunchHostFunc(stream, NULL, NULL));
    SAY("null_callback", cuStreamAddCallback(stream, NULL, NULL, 0));
}

static void hold(void *open)
{
    while (!__atomic_load_n((int *)open, __ATOMIC_ACQUIRE))
        usleep(100);
}

static void held_up(void)
{
    int open = 0, *pinned, pageable = 4;
    float milliseconds;
    start();
    CUstream held = new_stream(0), follower = new_stream(CU_STREAM_NON_BLOCKING),
             bystander = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent before = new_event(), after = new_event();
    CUdeviceptr address = allocate(8);
    cuMemAllocHost((void **)&pinned, 8);
    cuMemcpyHtoD(address, &pageable, 4);
    pinned[0] = 0;
    cuEventRecord(before, held);
    cuLaunchHostFunc(held, hold, &open);
    cuMemcpyHtoDAsync(address, &pageable, 4, held);
    pageable = 5;
    cuEventRecord(after, held);
    cuStreamWaitEvent(follower, after, 0);
    cuMemcpyDtoHAsync(pinned, address, 4, follower);
    SAY("held", cuStreamQuery(held));
    SAY("follower", cuStreamQuery(follower));
    SAY("legacy", cuStreamQuery(NULL));
    SAY("bystander", cuStreamSynchronize(bystander));
    SAY("event", cuEventQuery(after));
    SAY("elapsed", cuEventElapsedTime(&milliseconds, before, after));
    SAY("destroy_while_busy", cuStreamDestroy(held));
    SAY("not_yet", pinned[0]);
    __atomic_store_n(&open, 1, __ATOMIC_RELEASE);
    SAY("synchronise", cuStreamSynchronize(follower));
    SAY("copied_at_the_call", pinned[0]);
    cuEventElapsedTime(&milliseconds, before, after);
    SAY("time_passed", milliseconds > 0);
    cuEventElapsedTime(&milliseconds, after, before);
    SAY("backwards", milliseconds < 0);
}

static pthread_t main_thread;

static void call_back(CUstream stream, CUresult status, void *expected)
{
    CUdeviceptr address;
    int count;
    SAY("status", status);
    SAY("same_stream", stream == expected);
    SAY("other_thread", !pthread_equal(pthread_self(), main_thread));
    SAY("alloc_inside", cuMemAlloc(&address, 16));
    SAY("count_inside", cuDeviceGetCount(&count));
}

static void callbacks(void)
{
    start();
    CUstream stream = new_stream(0);
    main_thread = pthread_self();
    cuStreamAddCallback(stream, call_back, stream, 0);
    cuStreamSynchronize(stream);
    SAY("with_flags", cuStreamAddCallback(stream, call_back, stream, 1));
}

static void values(void)
{
    volatile unsigned *pinned;
    start();
    CUstream stream = new_stream(CU_STREAM_NON_BLOCKING);
    cuMemAllocHost((void **)&pinned, 16);
    pinned[0] = pinned[1] = 0;
    SAY("wait", cuStreamWaitValue32(stream, (CUdeviceptr)pinned, 3, CU_STREAM_WAIT_VALUE_GEQ));
    SAY("write", cuStreamWriteValue32(stream, (CUdeviceptr)(pinned + 1), 8, 0));
    SAY("query", cuStreamQuery(stream));
    pinned[0] = 4;
    cuStreamSynchronize(stream);
    SAY("written", pinned[1]);
    SAY("misaligned", cuStreamWriteValue64(stream, (CUdeviceptr)(pinned + 1), 8, 0));
}

RUN_CASES(CASE(properties), CASE(held_up), CASE(callbacks), CASE(values))
