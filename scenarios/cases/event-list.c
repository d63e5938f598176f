/* After PyOpenCL: each step's event joins a list that is emptied only at the end. */
#include "opencl_case.h"

#define STEPS 100
#define KEPT_WHEN_FIXED 8

int main(int argc, char **argv)
{
    cl_event events[STEPS];
    int oldest = 0;

    start(argc, argv);
    cl_mem state = new_buffer(sizeof(int));
    for (int step = 0; step < STEPS; step++) {
        check(clEnqueueWriteBuffer(queue, state, CL_FALSE, 0, sizeof step, &step, 0, NULL,
                                   &events[step]),
              "clEnqueueWriteBuffer");
        check(clFinish(queue), "clFinish");
        if (fixed && step >= KEPT_WHEN_FIXED)
            clReleaseEvent(events[oldest++]);
    }
    while (oldest < STEPS)
        clReleaseEvent(events[oldest++]);
    clReleaseMemObject(state);
    stop();
    return EXIT_SUCCESS;
}
