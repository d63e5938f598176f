/* An OpenCL layer that reports how each kernel launch ends. To see a launch's event it
 * must ask for one, even if the program does not. Built with -DLEAKY it forgets to release that. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdio.h>
#include <string.h>

static cl_icd_dispatch own;
static const cl_icd_dispatch *next;

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint wait_count, const cl_event *waits, cl_event *event_ret)
{
    cl_event event;
    cl_int error = next->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                wait_count, waits, &event);

    if (error)
        return error;
    fprintf(stderr, "layer: the launch ended with status %d\n", next->clWaitForEvents(1, &event));
    if (event_ret)
        *event_ret = event;
#ifndef LEAKY
    else
        next->clReleaseEvent(event);
#endif
    return CL_SUCCESS;
}

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret)
{
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    if (num_entries < sizeof own / sizeof(void *))
        return CL_INVALID_VALUE;
    next = target_dispatch;
    own.clEnqueueNDRangeKernel = launch;
    *num_entries_ret = sizeof own / sizeof(void *);
    *layer_dispatch_ret = &own;
    return CL_SUCCESS;
}

/* The newest Khronos loader skips a layer that lacks this, and says nothing. */
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                             const cl_icd_dispatch *target_dispatch,
                                             cl_uint *num_entries_ret,
                                             const cl_icd_dispatch **layer_dispatch_ret,
                                             const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
