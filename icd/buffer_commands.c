/* Commands that move a buffer's bytes. pocl checks the offsets and sizes. */
#include "icd/command.h"

static uint64_t volume(const size_t *region)
{
    return region ? (uint64_t)region[0] * region[1] * region[2] : 0;
}

cl_int icd_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               size_t offset, size_t size, void *pointer, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueReadBuffer, CL_COMMAND_READ_BUFFER);

    command_begin(&command, queue, size, PASS_EVENTS);
    cl_mem source = command_use(&command, buffer, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueReadBuffer(queue->backend, source, CL_FALSE, offset, size,
                                                  pointer, BACKEND_EVENTS(&command));
    return command_end(&command, blocking);
}

cl_int icd_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                size_t offset, size_t size, const void *pointer, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueWriteBuffer, CL_COMMAND_WRITE_BUFFER);

    command_begin(&command, queue, size, PASS_EVENTS);
    cl_mem target = command_use(&command, buffer, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueWriteBuffer(queue->backend, target, CL_FALSE, offset, size,
                                                   pointer, BACKEND_EVENTS(&command));
    return command_end(&command, blocking);
}

cl_int icd_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                               size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueCopyBuffer, CL_COMMAND_COPY_BUFFER);

    command_begin(&command, queue, size, PASS_EVENTS);
    cl_mem source = command_use(&command, from, NEED_BUFFER);
    cl_mem target = command_use(&command, to, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueCopyBuffer(queue->backend, source, target, from_offset,
                                                  to_offset, size, BACKEND_EVENTS(&command));
    return command_end(&command, false);
}

cl_int icd_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                               size_t pattern_size, size_t offset, size_t size, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueFillBuffer, CL_COMMAND_FILL_BUFFER);

    command_begin(&command, queue, size, PASS_EVENTS);
    cl_mem target = command_use(&command, buffer, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueFillBuffer(queue->backend, target, pattern, pattern_size,
                                                  offset, size, BACKEND_EVENTS(&command));
    return command_end(&command, false);
}

cl_int icd_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                   const size_t *buffer_origin, const size_t *host_origin,
                                   const size_t *region, size_t buffer_row, size_t buffer_slice,
                                   size_t host_row, size_t host_slice, void *pointer,
                                   EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueReadBufferRect, CL_COMMAND_READ_BUFFER_RECT);

    command_begin(&command, queue, volume(region), PASS_EVENTS);
    cl_mem source = command_use(&command, buffer, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueReadBufferRect(
            queue->backend, source, CL_FALSE, buffer_origin, host_origin, region, buffer_row,
            buffer_slice, host_row, host_slice, pointer, BACKEND_EVENTS(&command));
    return command_end(&command, blocking);
}

cl_int icd_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                    const size_t *buffer_origin, const size_t *host_origin,
                                    const size_t *region, size_t buffer_row, size_t buffer_slice,
                                    size_t host_row, size_t host_slice, const void *pointer,
                                    EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueWriteBufferRect, CL_COMMAND_WRITE_BUFFER_RECT);

    command_begin(&command, queue, volume(region), PASS_EVENTS);
    cl_mem target = command_use(&command, buffer, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueWriteBufferRect(
            queue->backend, target, CL_FALSE, buffer_origin, host_origin, region, buffer_row,
            buffer_slice, host_row, host_slice, pointer, BACKEND_EVENTS(&command));
    return command_end(&command, blocking);
}

cl_int icd_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                   const size_t *from_origin, const size_t *to_origin,
                                   const size_t *region, size_t from_row, size_t from_slice,
                                   size_t to_row, size_t to_slice, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueCopyBufferRect, CL_COMMAND_COPY_BUFFER_RECT);

    command_begin(&command, queue, volume(region), PASS_EVENTS);
    cl_mem source = command_use(&command, from, NEED_BUFFER);
    cl_mem target = command_use(&command, to, NEED_BUFFER);
    if (command_ready(&command))
        command.error = pocl->clEnqueueCopyBufferRect(queue->backend, source, target, from_origin,
                                                      to_origin, region, from_row, from_slice,
                                                      to_row, to_slice, BACKEND_EVENTS(&command));
    return command_end(&command, false);
}

/* There is one copy of the bytes, so a migration is only a charge. */
cl_int icd_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                                      cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueMigrateMemObjects, CL_COMMAND_MIGRATE_MEM_OBJECTS);

    command_begin(&command, queue, 0, PASS_EVENTS);
    command_refuse_if(&command, !count || !objects || flags & ~MIGRATION_FLAGS, CL_INVALID_VALUE);
    for (size_t i = 0; objects && i < count; i++)
        command_use(&command, objects[i],
                    flags & CL_MIGRATE_MEM_OBJECT_HOST ? NEED_ANY_UNCHARGED : NEED_ANY);
    command_do_nothing(&command);
    return command_end(&command, false);
}
