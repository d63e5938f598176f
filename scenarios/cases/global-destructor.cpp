/* After clvk: a global that was made before the driver started releases after exit has begun. The
 * buggy form forgets one of its two buffers, which must still show. */
#include "opencl_case.h"

static struct Engine {
    cl_mem weights = nullptr, scratch = nullptr;

    ~Engine()
    {
        if (!weights)
            return;
        clFinish(queue);
        clReleaseMemObject(weights);
        if (fixed)
            clReleaseMemObject(scratch);
        stop();
    }
} engine;

int main(int argc, char **argv)
{
    const float zero = 0;

    start(argc, argv);
    engine.weights = new_buffer(MIB);
    engine.scratch = new_buffer(1024);
    check(
        clEnqueueFillBuffer(queue, engine.weights, &zero, sizeof zero, 0, MIB, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
}
