/* Launches, and a kernel's attributes, in the runtime's form. */
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/function.h"
#include "fakecuda/runtime/calls.h"

int rt_launch(void *function, struct dim3 grid, struct dim3 block, void **arguments, size_t shared,
              struct stream *stream, bool cooperative)
{
    return cu_launch(&(struct kernel_parameters){function, grid, block,
                                                 (unsigned)min_u64(shared, UINT32_MAX), arguments,
                                                 NULL},
                     stream, cooperative);
}

int rt_function_attributes(struct function_attributes *result, void *handle)
{
    int values[FUNCTION_ATTRIBUTE_COUNT];
    struct function *function;
    int error = function_resolve(handle, context_current(), &function);

    if (error)
        return error;
    for (int i = 0; i < FUNCTION_ATTRIBUTE_COUNT; i++)
        values[i] = function_attribute(function, function->module->owned.context->device, i);
    const int *cluster = values + FUNCTION_NEEDS_CLUSTER;
    return REPLY(result, ((struct function_attributes){(size_t)values[FUNCTION_SHARED],
                                                       (size_t)values[FUNCTION_CONSTANT],
                                                       (size_t)values[FUNCTION_LOCAL],
                                                       values[FUNCTION_MAX_THREADS],
                                                       values[FUNCTION_REGISTERS],
                                                       values[FUNCTION_PTX_VERSION],
                                                       values[FUNCTION_BINARY_VERSION],
                                                       values[FUNCTION_CACHE_MODE],
                                                       values[FUNCTION_MAX_DYNAMIC_SHARED],
                                                       values[FUNCTION_CARVEOUT],
                                                       {cluster[0], cluster[1], cluster[2],
                                                        cluster[3], cluster[5], cluster[4]}}));
}
