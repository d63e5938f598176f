/* A program for a sweep. It goes on after any failure, so that each run costs what a plain one
 * does. */
#include "opencl.h"

#define STAGE stage(kernel)

static void stage(cl_kernel kernel)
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
    start("kernel void k(global float *v) { v[get_global_id(0)] += 1; }");
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE, STAGE;
    clReleaseKernel(kernel);
    stop();
    return 0;
}
