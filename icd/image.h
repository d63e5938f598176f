/* Images: their dimensions and sizes. Constant once made. */
#pragma once

#include "icd/mem.h"

/* Whether an image of this description is within the device's limits. */
bool image_fits_device(const cl_image_desc *description, cl_device_id device);

/* The bytes in a region of pixels; 0 unless `handle` is a live image and `region` is given. */
uint64_t image_region_bytes(cl_mem handle, const size_t *region);
