/* After ClearVolume: a viewer loads one volume after another, and forgets the one before. */
#include "opencl_case.h"

#define SIDE ((size_t)512)

static const size_t depths[] = {400, 480, 440, 500, 460, 420};

static cl_mem load_volume(size_t depth)
{
    static const float first_slice[SIDE * SIDE];
    const cl_image_format format = {CL_R, CL_FLOAT};
    const size_t origin[3] = {0, 0, 0}, region[3] = {SIDE, SIDE, 1};
    cl_int error;

    cl_mem volume =
        clCreateImage3D(context, CL_MEM_READ_ONLY, &format, SIDE, SIDE, depth, 0, 0, NULL, &error);
    check(error, "clCreateImage3D");
    error = clEnqueueWriteImage(queue, volume, CL_TRUE, origin, region, 0, 0, first_slice, 0, NULL,
                                NULL);
    if (error == CL_SUCCESS)
        return volume;
    fprintf(stderr, "cannot load a volume of depth %zu: OpenCL error %d\n", depth, error);
    clReleaseMemObject(volume);
    return NULL;
}

int main(int argc, char **argv)
{
    bool failed = false;

    start(argc, argv);
    for (size_t i = 0; i < sizeof depths / sizeof *depths && !failed; i++) {
        cl_mem shown = load_volume(depths[i]);
        failed = !shown;
        if (shown && fixed)
            clReleaseMemObject(shown);
    }
    stop();
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
