/* The first device of the first platform, with a program built for it. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include "timing.h"

#include <CL/cl.h>

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static inline void start(const char *source)
{
    cl_platform_id platform;
    cl_device_id device;

    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

static inline void stop(void)
{
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}
