/* Leaves most types of entry in its ledger. */
#include "opencl_prelude.h"

#include <CL/cl_gl.h>

int main(void)
{
    start();
    cl_mem buffer = BUFFER(MIB), dead = BUFFER(8);
    clRetainMemObject(buffer);
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 8}, NULL);
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0, NULL, NULL, NULL);
    clReleaseMemObject(dead);
    touch(dead);
    clCreateFromGLBuffer(context, 0, 0, NULL);
    for (int i = 0; i < 12; i++) {
        BUFFER(MIB);
        clFinish(queue);
    }
    stop();
}
