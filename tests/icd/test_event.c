#include "tests/icd/fixture.h"

#include <unistd.h>

static cl_int status_of(cl_event event)
{
    return ASK(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

TEST(an_out_of_order_queue_passes_a_waiting_command)
{
    cl_command_queue loose = clCreateCommandQueue(
        context, devices[0], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
        &error);
    cl_event gate = clCreateUserEvent(context, &error), held;
    cl_mem first = new_buffer(4), second = new_buffer(4);
    const cl_int one = 1;

    OK(clEnqueueWriteBuffer(loose, first, CL_FALSE, 0, 4, &one, 1, &gate, &held));
    OK(clEnqueueWriteBuffer(loose, second, CL_TRUE, 0, 4, &one, NO_EVENTS));
    ck_assert_int_gt(status_of(held), CL_COMPLETE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &held));
    ck_assert_ptr_eq(ASK(cl_command_queue, clGetEventInfo, held, CL_EVENT_COMMAND_QUEUE), loose);
    ck_assert_uint_eq(ASK(cl_uint, clGetEventInfo, held, CL_EVENT_COMMAND_TYPE),
                      CL_COMMAND_WRITE_BUFFER);
    cl_ulong start = ASK(cl_ulong, clGetEventProfilingInfo, held, CL_PROFILING_COMMAND_START);
    ck_assert_uint_ge(ASK(cl_ulong, clGetEventProfilingInfo, held, CL_PROFILING_COMMAND_END),
                      start);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(held));
    OK(clReleaseMemObject(first));
    OK(clReleaseMemObject(second));
    OK(clReleaseCommandQueue(loose));
}

TEST(a_failed_user_event_fails_what_waits_for_it)
{
    cl_event gate = clCreateUserEvent(context, &error), held;

    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, &held));
    OK(clSetUserEventStatus(gate, -1));
    ck_assert_int_eq(clWaitForEvents(1, &held), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_lt(status_of(held), 0);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(held));
}

TEST(a_map_behind_a_failed_event_is_refused)
{
    cl_event gate = clCreateUserEvent(context, &error), held = NULL;
    cl_mem buffer = clCreateBuffer(context, 0, 8, NULL, &error);

    OK(clSetUserEventStatus(gate, -1));
    ck_assert_ptr_null(
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, 8, 1, &gate, &held, &error));
    ck_assert_int_eq(error, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_ptr_null(held);
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    OK(clFinish(queue));
    OK(clReleaseEvent(gate));
    OK(clReleaseMemObject(buffer));
}

TEST(the_calls_of_version_1_0_order_commands)
{
    cl_event gate = clCreateUserEvent(context, &error), after;

    OK(clEnqueueWaitForEvents(queue, 1, &gate));
    OK(clEnqueueBarrier(queue));
    OK(clEnqueueMarker(queue, &after));
    ck_assert_int_gt(status_of(after), CL_COMPLETE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    ck_assert_int_eq(status_of(after), CL_COMPLETE);
    OK(clReleaseEvent(gate));
    OK(clReleaseEvent(after));
}

static void CL_CALLBACK release_slowly(cl_event event, cl_int status, void *seen)
{
    usleep(1000);
    if (status == CL_COMPLETE && clReleaseEvent(event) == CL_SUCCESS)
        *(cl_event *)seen = event;
}

TEST(finish_waits_for_the_callbacks_that_are_due)
{
    for (int round = 0; round < 100; round++) {
        cl_event event, seen = NULL;
        OK(clEnqueueMarker(queue, &event));
        OK(clSetEventCallback(event, CL_COMPLETE, release_slowly, &seen));
        OK(clFinish(queue));
        ck_assert_ptr_eq(seen, event);
    }
}

static void *destroyed[3];
static size_t destroyed_count;

static void CL_CALLBACK note_mem(cl_mem mem, void *label)
{
    destroyed[destroyed_count++] = label ? label : mem;
}

static void CL_CALLBACK note_context(cl_context gone, void *label)
{
    destroyed[destroyed_count++] = label ? label : gone;
}

TEST(destructors_run_newest_first_and_the_context_last)
{
    cl_context own = clCreateContext(NULL, 1, devices, NULL, NULL, &error);
    cl_mem buffer = clCreateBuffer(own, 0, 4, NULL, &error);

    OK(clSetContextDestructorCallback(own, note_context, NULL));
    OK(clSetMemObjectDestructorCallback(buffer, note_mem, NULL));
    OK(clSetMemObjectDestructorCallback(buffer, note_mem, &error));
    OK(clReleaseContext(own));
    ck_assert_uint_eq(destroyed_count, 0);
    OK(clReleaseMemObject(buffer));
    assert_bytes(destroyed, ((void *[]){&error, buffer, own}), sizeof destroyed);
}

TEST(a_buffer_lasts_until_its_commands_end)
{
    cl_event gate = clCreateUserEvent(context, &error);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &(cl_int){5}, &error);
    cl_int value = 0;

    OK(clSetMemObjectDestructorCallback(buffer, note_mem, NULL));
    OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 1, &gate, NULL));
    OK(clReleaseMemObject(buffer));
    ck_assert_uint_eq(destroyed_count, 0);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    ck_assert_int_eq(value, 5);
    ck_assert_uint_eq(destroyed_count, 1);
    OK(clReleaseEvent(gate));
}
