#include "fakecuda/driver/kernel_run.h"

#include "fakecuda/driver/function.h"
#include "fakecuda/driver/kernel_fault.h"
#include "fakecuda/driver/kernel_memory.h"
#include "fakecuda/driver/variables.h"

#include <stdlib.h>
#include <string.h>

static void stop(void *owner)
{
    struct kernel_run *kernel = owner;

    cuda_lock();
    kernel_memory_unpin(kernel);
    if (run_fault(kernel->run)->kind)
        kernel_fault_report(kernel);
    kernel->stopped(kernel->data, run_has_ended(kernel->run));
    cuda_unlock();
}

static const struct run_services services = {kernel_memory_find, kernel_memory_allocate,
                                             kernel_memory_free, stop};

static int create_run(struct kernel_run *kernel, const struct operation *operation)
{
    const struct launch *launch = &operation->launch;
    struct module *module = launch->function->module;
    const struct compiled *compiled = &function_state(launch->function)->compiled;
    size_t count = compiled->facts.variable_count;
    address *variables = calloc(count + 1, sizeof *variables);
    int multiprocessors = device_number(kernel->context->device, CUDA_multiprocessor_count);
    int error = !variables ? CUDA_ERROR_OUT_OF_MEMORY
                : count    ? variables_place(module->library, module)
                           : 0;

    for (size_t i = 0; !error && i < count; i++)
        variables[i] = variables_address(module, compiled->facts.variables[i]);
    if (!error)
        kernel->run = run_create(&(struct run_plan){
            .kernel = compiled,
            .launch = &launch->given,
            .parameters = operation->owned_bytes,
            .parameter_size = function_info(launch->function)->parameter_size,
            .variables = variables,
            .stack_limit = kernel->context->limits[CONTEXT_LIMIT_STACK],
            .multiprocessors = multiprocessors > 0 ? (unsigned)multiprocessors : 1,
            .is_cooperative = launch->is_cooperative,
            .services = &services,
            .owner = kernel});
    free(variables);
    return error ? error : kernel->run ? 0 : CUDA_ERROR_OUT_OF_MEMORY;
}

int kernel_run_create(struct kernel_run **result, const struct operation *operation)
{
    const struct function *function = operation->launch.function;
    struct kernel_run *kernel = malloc(sizeof *kernel);

    if (!kernel)
        return CUDA_ERROR_OUT_OF_MEMORY;
    process_lock();
    call_site(&entry->call); /* now, since the stack will be gone when the kernel needs it */
    process_unlock();
    *kernel = (struct kernel_run){.context = function->module->owned.context,
                                  .launch = {.call = entry->call, .library = entry->library},
                                  .name = strdup(function_info(function)->name)};
    int error = kernel->name ? create_run(kernel, operation) : CUDA_ERROR_OUT_OF_MEMORY;
    if (error)
        kernel_run_destroy(kernel);
    else
        *result = kernel;
    return error;
}

void kernel_run_start(struct kernel_run *kernel, void (*stopped)(void *data, bool has_ended),
                      void *data)
{
    kernel->stopped = stopped;
    kernel->data = data;
    cuda_unlock();
    interruptions_poll(); /* a launch is slow enough to ask each time */
    run_start(kernel->run);
    cuda_lock();
}

void kernel_run_destroy(struct kernel_run *kernel)
{
    if (!kernel)
        return;
    if (kernel->run)
        run_destroy(kernel->run);
    free(kernel->pinned);
    free(kernel->name);
    free(kernel);
}
