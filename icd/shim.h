/* All that the library which a loader opens needs from libdecoygpu. That library is only a shim, so
 * that it can be unloaded while the ledger goes on. Each further vendor is a copy of it, with a
 * number in its name. Not a public interface. Its functions take the tracker lock. */
#pragma once

#include "api/opencl_headers.h"
#include "common/util/base.h"

struct icd_services {
    void (*load)(unsigned vendor, clIcdGetPlatformIDsKHR_fn list);
    void (*unload)(unsigned vendor);
    cl_int (*list)(unsigned vendor, cl_uint room, cl_platform_id *platforms, cl_uint *count);
    void *(*find)(unsigned vendor, const char *name);
    __typeof__(&clGetPlatformInfo) describe;
};

EXPORTED const struct icd_services *decoygpu_private_icd(void);
