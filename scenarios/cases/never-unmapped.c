/* After openpilot: a buffer is mapped for each frame, and never unmapped. */
#include "opencl_case.h"

#define FRAME_SIZE 4096

static void process_frame(cl_mem frame)
{
    cl_int error;
    void *pixels = clEnqueueMapBuffer(queue, frame, CL_TRUE, CL_MAP_READ, 0, FRAME_SIZE, 0, NULL,
                                      NULL, &error);

    check(error, "clEnqueueMapBuffer");
    if (fixed)
        check(clEnqueueUnmapMemObject(queue, frame, pixels, 0, NULL, NULL), "unmap");
}

int main(int argc, char **argv)
{
    start(argc, argv);
    cl_mem frame = new_buffer(FRAME_SIZE);
    for (int i = 0; i < 20; i++)
        process_frame(frame);
    clFinish(queue);
    clReleaseMemObject(frame);
    stop();
    return EXIT_SUCCESS;
}
