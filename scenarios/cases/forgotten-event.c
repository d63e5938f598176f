/* After MMC and clBLAS: everything is released but the event that an enqueue returned. */
#include "opencl_case.h"

static void simulate(cl_kernel kernel)
{
    const size_t items = 16;
    cl_event done;

    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, &done), "launch");
    check(clWaitForEvents(1, &done), "clWaitForEvents");
    if (fixed)
        clReleaseEvent(done);
}

int main(int argc, char **argv)
{
    const char *source = "kernel void fill(global int *out) { out[get_global_id(0)] = 1; }";
    cl_int error;

    start(argc, argv);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "clBuildProgram");
    cl_kernel kernel = clCreateKernel(program, "fill", &error);
    cl_mem out = new_buffer(64);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out), "clSetKernelArg");
    simulate(kernel);
    clReleaseMemObject(out);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    stop();
    return EXIT_SUCCESS;
}
