/* What the programs inside the end-to-end tests start from. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "prelude.h"

#include <CL/cl.h>

static cl_device_id devices[8];
static cl_uint device_count;
static cl_context context;
static cl_command_queue queue;
static cl_int error;

#define BUFFER(size) clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error)

static inline void start(void)
{
    cl_platform_id platforms[8];
    cl_uint count = 0;

    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint i = 0; i < count && !device_count; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 8, devices, &device_count);
    if (!device_count)
        exit(99);
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, &error);
    queue = clCreateCommandQueue(context, devices[0], 0, &error);
}

static inline void stop(void)
{
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static inline cl_int touch_on(cl_command_queue commands, cl_mem buffer)
{
    const char byte = 1;
    return clEnqueueWriteBuffer(commands, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL);
}

static inline cl_int touch(cl_mem buffer)
{
    return touch_on(queue, buffer);
}

/* A kernel that stores 7 through its one argument. */
static inline cl_kernel new_kernel(void)
{
    const char *source = "kernel void k(global int *out) { *out = 7; }";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);

    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    clReleaseProgram(program);
    return kernel;
}
