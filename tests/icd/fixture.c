#include "tests/icd/fixture.h"

cl_platform_id platform;
cl_device_id devices[DEVICE_COUNT];
cl_context context;
cl_command_queue queue;
cl_int error;

void fixture_start(void)
{
    cl_uint count;

    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, DEVICE_COUNT, devices, &count));
    ck_assert_uint_eq(count, DEVICE_COUNT);
    context = clCreateContext(NULL, 2, devices, NULL, NULL, &error);
    OK(error);
    queue = clCreateCommandQueueWithProperties(context, devices[GENERIC], NULL, &error);
    OK(error);
}

void fixture_stop(void)
{
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
}

cl_mem new_buffer(size_t size)
{
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);

    OK(error);
    return buffer;
}

cl_program new_program(const char *source)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);

    OK(error);
    return program;
}

cl_kernel new_kernel(const char *source, const char *options)
{
    cl_program program = new_program(source);

    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    OK(error);
    OK(clReleaseProgram(program));
    return kernel;
}

cl_int read_int(cl_mem buffer, size_t index)
{
    cl_int value = -1;

    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value,
                           NO_EVENTS));
    return value;
}
