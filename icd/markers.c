/* Markers and barriers. */
#include "icd/command.h"

/* `error` is what the caller found wrong with its own parameters. */
static cl_int enqueue(struct command *command, cl_int error, cl_command_queue queue,
                      EVENT_PARAMETERS)
{
    command_begin(command, queue, 0, PASS_EVENTS);
    command_refuse_if(command, error != CL_SUCCESS, error);
    if (command_ready(command))
        command->error = (command->type == CL_COMMAND_MARKER ? pocl->clEnqueueMarkerWithWaitList
                                                             : pocl->clEnqueueBarrierWithWaitList)(
            queue->backend, BACKEND_EVENTS(command));
    return command_end(command, false);
}

cl_int icd_clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueMarkerWithWaitList, CL_COMMAND_MARKER);
    return enqueue(&command, CL_SUCCESS, queue, PASS_EVENTS);
}

cl_int icd_clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueBarrierWithWaitList, CL_COMMAND_BARRIER);
    return enqueue(&command, CL_SUCCESS, queue, PASS_EVENTS);
}

cl_int icd_clEnqueueMarker(cl_command_queue queue, cl_event *event_ret)
{
    BEGIN_COMMAND(command, clEnqueueMarker, CL_COMMAND_MARKER);
    return enqueue(&command, event_ret ? CL_SUCCESS : CL_INVALID_VALUE, queue, 0, NULL, event_ret);
}

cl_int icd_clEnqueueBarrier(cl_command_queue queue)
{
    BEGIN_COMMAND(command, clEnqueueBarrier, CL_COMMAND_BARRIER);
    return enqueue(&command, CL_SUCCESS, queue, 0, NULL, NULL);
}

/* As a barrier, since pocl 3.1 ends the process on its own version. */
cl_int icd_clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *list)
{
    BEGIN_COMMAND(command, clEnqueueWaitForEvents, CL_COMMAND_BARRIER);

    if (!count || !list)
        return enqueue(&command, CL_INVALID_VALUE, queue, 0, NULL, NULL);
    return enqueue(&command, CL_SUCCESS, queue, count, list, NULL);
}
