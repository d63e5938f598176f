/* Launches kernels, within the limits of the queue's device. */
#include "backend/shutdown.h"
#include "icd/command.h"
#include "icd/kernel.h"
#include "icd/sampler.h"
#include "tracker/incident.h"
#include "tracker/work.h"

#include <stdlib.h>

#define DIMENSIONS 3

struct grid {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
};

static bool is_empty(const struct grid *grid)
{
    for (size_t i = 0; i < grid->dimensions; i++)
        if (!grid->global || !grid->global[i])
            return true;
    return false;
}

static cl_int check_group(cl_kernel kernel, cl_device_id device, const struct grid *grid)
{
    size_t required[DIMENSIONS] = {0}, largest = kernel_largest_group(kernel, device), items = 1;

    pocl->clGetKernelWorkGroupInfo(kernel->backends[device->index], backend.device,
                                   CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required,
                                   NULL);
    for (unsigned i = 0; i < DIMENSIONS && (grid->local || required[0]); i++) {
        size_t local = !grid->local ? required[i] : i < grid->dimensions ? grid->local[i] : 1;
        if (!local || local > largest / items || (required[0] && local != required[i]) ||
            (i < grid->dimensions && grid->global[i] % local))
            return CL_INVALID_WORK_GROUP_SIZE;
        if (local > device_attribute(device, ATTRIBUTE_max_work_item_size_x + i))
            return CL_INVALID_WORK_ITEM_SIZE;
        items *= local;
    }
    return CL_SUCCESS;
}

static cl_int check_launch(struct command *command, cl_kernel kernel, const struct grid *grid)
{
    cl_device_id device = command->queue->device;
    cl_ulong local_bytes = 0;

    if (handle_check(&command->call, &kernels, kernel))
        return CL_INVALID_KERNEL;
    if (context_of(&kernel->object) != context_of(&command->queue->object))
        return CL_INVALID_CONTEXT;
    if (!kernel->backends[device->index])
        return CL_INVALID_PROGRAM_EXECUTABLE;
    if (grid->dimensions < 1 || grid->dimensions > DIMENSIONS)
        return CL_INVALID_WORK_DIMENSION;
    if (!grid->global)
        return CL_SUCCESS;
    for (size_t i = 0; grid->offset && i < grid->dimensions; i++)
        if (grid->offset[i] > SIZE_MAX - grid->global[i])
            return CL_INVALID_GLOBAL_OFFSET;
    pocl->clGetKernelWorkGroupInfo(kernel->backends[device->index], backend.device,
                                   CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes,
                                   NULL);
    return local_bytes > device_attribute(device, ATTRIBUTE_local_mem_size)
               ? CL_OUT_OF_RESOURCES
               : check_group(kernel, device, grid);
}

static void use_arguments(struct command *command, cl_kernel kernel)
{
    for (size_t i = 0; !command->error && i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        command_refuse_if(command,
                          !argument->is_set ||
                              (argument->object &&
                               !handle_is_still(&command->call, argument->object, argument->id)),
                          CL_INVALID_KERNEL_ARGS);
        if (argument->object && argument->object->type == &mems.objects)
            command_use(command, (cl_mem)argument->object, NEED_ANY);
    }
}

static cl_int give_handles(cl_kernel kernel, cl_kernel target)
{
    cl_int error = CL_SUCCESS;

    for (cl_uint i = 0; i < kernel->argument_count && !error; i++) {
        struct object *object = kernel->arguments[i].object;
        if (object && object->type == &mems.objects)
            error = pocl->clSetKernelArg(target, i, sizeof(cl_mem), &((cl_mem)object)->backend);
        else if (object && object->type == &samplers.objects)
            error = sampler_give((cl_sampler)object, target, i,
                                 kernel->arguments[i].type != ARGUMENT_SAMPLER);
    }
    return error;
}

static void run(struct command *command, cl_kernel kernel, const struct grid *grid)
{
    cl_kernel target = kernel->backends[command->queue->device->index];

    if (shutdown_has_begun() && !kernel->has_run) { /* pocl compiles at the first launch */
        incident_report_unsupported(&command->call, SHUTDOWN_NOTE);
        command->error = CL_OUT_OF_RESOURCES;
    }
    if (!command_ready(command))
        return;
    icd_lock(); /* threads may launch one kernel at once */
    command->error = give_handles(kernel, target);
    if (!command->error)
        command->error = pocl->clEnqueueNDRangeKernel(command->queue->backend, target,
                                                      grid->dimensions, grid->offset, grid->global,
                                                      grid->local, BACKEND_EVENTS(command));
    kernel->has_run |= !command->error;
    icd_unlock();
    for (size_t i = 0; i < kernel->argument_count && !command->error; i++) {
        struct object *object = kernel->arguments[i].object;
        if (object && object->type == &samplers.objects)
            inflight_add(&((cl_sampler)object)->inflight, command->backend_event);
    }
}

static void skip(struct command *command)
{
    command_do_nothing(command);
    if (!command->error)
        __atomic_add_fetch(&process.ledger->kernels_skipped, 1, __ATOMIC_RELAXED);
}

static void note_work(cl_kernel kernel, const struct grid *grid)
{
    char name[1024] = "";
    uint64_t items = 1;

    for (size_t i = 0; i < grid->dimensions; i++)
        items = saturating_multiply(items, grid->global[i]);
    pocl->clGetKernelInfo(kernel_any_backend(kernel), CL_KERNEL_FUNCTION_NAME, sizeof name, name,
                          NULL);
    work_note(name, items);
}

static cl_int launch(struct command *command, cl_command_queue queue, cl_kernel kernel,
                     const struct grid *grid, EVENT_PARAMETERS)
{
    command_begin(command, queue, 0, PASS_EVENTS);
    if (!command->error)
        command->error = check_launch(command, kernel, grid);
    use_arguments(command, kernel);
    if (command->error)
        return command_end(command, false);
    if (is_empty(grid)) {
        const struct device_spec *spec = device_spec(queue->device);
        command_refuse_if(command,
                          CL_MAKE_VERSION(spec->major, spec->minor, 0) < CL_MAKE_VERSION(2, 1, 0),
                          CL_INVALID_GLOBAL_WORK_SIZE);
        command_do_nothing(command);
    } else if (process.setup.skip_kernels) {
        skip(command);
    } else {
        run(command, kernel, grid);
    }
    if (!command->error && !is_empty(grid))
        __atomic_add_fetch(&process.ledger->launches, 1, __ATOMIC_RELAXED);
    if (!command->error && !is_empty(grid) && process.setup.counts_work)
        note_work(kernel, grid);
    return command_end(command, false);
}

cl_int icd_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueNDRangeKernel, CL_COMMAND_NDRANGE_KERNEL);
    return launch(&command, queue, kernel, &(struct grid){dimensions, offset, global, local},
                  PASS_EVENTS);
}

cl_int icd_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueTask, CL_COMMAND_TASK);
    const size_t one = 1;

    return launch(&command, queue, kernel, &(struct grid){1, NULL, &one, &one}, PASS_EVENTS);
}

cl_int icd_clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
                                 void *arguments, size_t size, cl_uint count, const cl_mem *buffers,
                                 const void **places, EVENT_PARAMETERS)
{
    BEGIN_COMMAND(command, clEnqueueNativeKernel, CL_COMMAND_NATIVE_KERNEL);
    cl_mem *used = calloc(count + 1, sizeof(cl_mem));

    command_begin(&command, queue, 0, PASS_EVENTS);
    command_refuse_if(&command, !function || !count != !buffers, CL_INVALID_VALUE);
    if (!used)
        command_refuse_if(&command, true, icd_no_memory());
    if (!command.error && !(device_attribute(queue->device, ATTRIBUTE_execution_capabilities) &
                            CL_EXEC_NATIVE_KERNEL))
        command.error = CL_INVALID_OPERATION;
    for (size_t i = 0; used && buffers && i < count; i++)
        used[i] = command_use(&command, buffers[i], NEED_BUFFER);
    if (process.setup.skip_kernels)
        skip(&command);
    else if (command_ready(&command))
        command.error =
            pocl->clEnqueueNativeKernel(queue->backend, function, arguments, size, count,
                                        count ? used : NULL, places, BACKEND_EVENTS(&command));
    free(used);
    return command_end(&command, false);
}
