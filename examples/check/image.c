#include "image.h"

cl_int image_create(struct image *image, cl_context context, size_t size)
{
    cl_int error;

    image->pixels = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &error);
    if (error)
        return error;
    image->palette = clCreateBuffer(context, CL_MEM_READ_ONLY, 1024, NULL, &error);
    if (error)
        clReleaseMemObject(image->pixels); /* without this line, a test fails */
    return error;
}

void image_destroy(struct image *image)
{
    clReleaseMemObject(image->palette);
    clReleaseMemObject(image->pixels);
}
