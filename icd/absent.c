/* The optional features of OpenCL 3.0 that no device has. Their queries say so, and these calls
 * give the answers that the specification prescribes, so using one is no finding. */
#include "icd/answer.h"
#include "icd/kernel.h"
#include "icd/mem.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static cl_int refuse(struct call *call, struct handle_type *type, const void *handle, cl_int answer)
{
    cl_int error = handle_enter(call, type, handle, 0);
    return error ? error : answer;
}

cl_mem icd_clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size,
                        cl_uint packets, const cl_pipe_properties *properties, cl_int *errcode_ret)
{
    BEGIN_CALL(call, clCreatePipe);
    return handle_finish(&call, NULL, refuse(&call, &contexts, context, CL_INVALID_OPERATION),
                         errcode_ret);
}

cl_int icd_clGetPipeInfo(cl_mem pipe, cl_pipe_info query, ANSWER_PARAMETERS)
{
    BEGIN_CALL(call, clGetPipeInfo);
    return refuse(&call, &mems, pipe, CL_INVALID_MEM_OBJECT);
}

cl_int icd_clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                          cl_command_queue queue)
{
    BEGIN_CALL(call, clSetDefaultDeviceCommandQueue);
    return refuse(&call, &contexts, context, CL_INVALID_OPERATION);
}

cl_program icd_clCreateProgramWithIL(cl_context context, const void *code, size_t length,
                                     cl_int *errcode_ret)
{
    BEGIN_CALL(call, clCreateProgramWithIL);
    return handle_finish(&call, NULL, refuse(&call, &contexts, context, CL_INVALID_OPERATION),
                         errcode_ret);
}

cl_program icd_clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                 const cl_device_id *devices, const char *names,
                                                 cl_int *errcode_ret)
{
    BEGIN_CALL(call, clCreateProgramWithBuiltInKernels);
    return handle_finish(&call, NULL, refuse(&call, &contexts, context, CL_INVALID_VALUE),
                         errcode_ret);
}

cl_int icd_clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                              const void *value)
{
    BEGIN_CALL(call, clSetProgramSpecializationConstant);
    return refuse(&call, &programs, program, CL_INVALID_OPERATION);
}

cl_int icd_clSetProgramReleaseCallback(cl_program program,
                                       void(CL_CALLBACK *function)(cl_program, void *), void *data)
{
    BEGIN_CALL(call, clSetProgramReleaseCallback);
    return refuse(&call, &programs, program, CL_INVALID_OPERATION);
}

cl_int icd_clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                                   cl_kernel_sub_group_info query, size_t input_size,
                                   const void *input, ANSWER_PARAMETERS)
{
    BEGIN_CALL(call, clGetKernelSubGroupInfo);
    return refuse(&call, &kernels, kernel, CL_INVALID_OPERATION);
}
