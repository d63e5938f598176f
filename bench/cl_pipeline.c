/* A program for a sweep. It goes on after any failure, so that each run costs what a plain one
 * does. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define STAGE stage(context, queue, kernel)

static void stage(cl_context context, cl_command_queue queue, cl_kernel kernel)
{
    static float values[1024];
    size_t count = sizeof values / sizeof *values;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);

    if (!buffer)
        return;
    if (!clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL) &&
        !clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) &&
        !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL))
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    clReleaseMemObject(buffer);
}

int main(void)
{
    const char *source = "kernel void k(global float *v) { v[get_global_id(0)] += 1; }";
    cl_platform_id platform;
    cl_device_id device;

    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE;
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
