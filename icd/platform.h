/* The one platform. Constant; no locking. */
#pragma once

#include "icd/handle.h"

struct _cl_platform_id {
    const void *dispatch[2];
};

extern struct _cl_platform_id the_platform;

/* NULL stands for our platform, where the specification leaves that to the driver. */
cl_int platform_check(cl_platform_id platform);
