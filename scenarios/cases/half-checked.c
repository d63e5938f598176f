/* After ArrayFire and darktable: code that falls back to the CPU when the card is full, but looks
 * for that in only one of the two places where a driver may say so. The second argument of the
 * buggy form is that place, "creation" or "enqueue". */
#include "opencl_case.h"

static bool checks_creation, checks_enqueue;

/* NULL if the card is full. */
static cl_mem upload(size_t size)
{
    const cl_int header = 1;
    cl_int error;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);

    if (checks_creation && error == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return NULL;
    error = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof header, &header, 0, NULL, NULL);
    if (checks_enqueue && error == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
        clReleaseMemObject(buffer);
        return NULL;
    }
    check(error, "clEnqueueWriteBuffer");
    return buffer;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    checks_creation = argc < 3 || strcmp(argv[2], "creation") == 0;
    checks_enqueue = argc < 3 || strcmp(argv[2], "enqueue") == 0;
    cl_mem images[] = {upload(40 * MIB), upload(40 * MIB)};
    for (size_t i = 0; i < 2; i++)
        if (images[i])
            clReleaseMemObject(images[i]);
    stop();
    return EXIT_SUCCESS;
}
