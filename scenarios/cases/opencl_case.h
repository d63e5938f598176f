/* What every OpenCL case starts from. A case takes one argument, "buggy" or "fixed". */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB ((size_t)1 << 20)

static bool fixed;
static cl_context context;
static cl_command_queue queue;

static inline void check(cl_int error, const char *what)
{
    if (error == CL_SUCCESS)
        return;
    fprintf(stderr, "%s failed with OpenCL error %d\n", what, error);
    exit(EXIT_FAILURE);
}

static inline void start(int argc, char **argv)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int error;

    fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error, "clCreateContext");
    queue = clCreateCommandQueue(context, device, 0, &error);
    check(error, "clCreateCommandQueue");
}

static inline void stop(void)
{
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

static inline cl_mem new_buffer(size_t size)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);

    check(error, "clCreateBuffer");
    return buffer;
}
