/* Each vendor's platforms, and their handles for the scenario's devices. Constant once made, but
 * for what a cl_khr_icd 2.0 loader sets as it starts. */
#pragma once

#include "icd/answer.h"
#include "icd/device.h"

struct _cl_platform_id {
    const void *dispatch[2];
    const struct vendor_spec *spec;
    unsigned vendor, index;
    struct _cl_device_id roots[MAX_DEVICES];
};

/* Makes them all, on first use. NULL if there is no such platform. */
cl_platform_id platform_at(size_t vendor, size_t index);

bool platform_is_ours(const void *handle);
bool platform_has_root(const void *device);

/* NULL stands for the first, where the specification leaves that to the driver. NULL for a bad
 * handle. */
cl_platform_id platform_find(cl_platform_id handle);

/* Which is also the most that its devices report. */
cl_version platform_version(cl_platform_id platform);
cl_int answer_platform_version(struct answer answer, cl_platform_id platform);

/* For the platform and its devices; what is made from them inherits it. */
void platform_set_dispatch_data(cl_platform_id platform, const void *data);
