/* After llama.cpp: a tensor's buffer is released, but its two views are not. */
#include "opencl_case.h"

int main(int argc, char **argv)
{
    const cl_buffer_region scales = {0, 4096};
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_int error;

    start(argc, argv);
    cl_mem tensor = new_buffer(MIB);
    cl_mem part = clCreateSubBuffer(tensor, 0, CL_BUFFER_CREATE_TYPE_REGION, &scales, &error);
    check(error, "clCreateSubBuffer");
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 1024};
    shape.buffer = tensor;
    cl_mem texture = clCreateImage(context, CL_MEM_READ_ONLY, &format, &shape, NULL, &error);
    check(error, "clCreateImage");
    clReleaseMemObject(tensor);
    if (fixed) {
        clReleaseMemObject(part);
        clReleaseMemObject(texture);
    }
    stop();
    return EXIT_SUCCESS;
}
