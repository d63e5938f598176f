#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

/* Two buffers that are made together, or not at all. */
struct image {
    cl_mem pixels, palette;
};

cl_int image_create(struct image *image, cl_context context, size_t size);
void image_destroy(struct image *image);
