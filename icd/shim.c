#include "icd/shim.h"

#include "common/util/locate.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static unsigned vendor;

static cl_int list(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return decoygpu_private_icd()->list(vendor, room, platforms, count);
}

__attribute__((constructor)) static void load(void)
{
    Dl_info self;
    const char *name = dladdr((void *)load, &self) ? strrchr(self.dli_fname, '/') : NULL;

    if (name && strncmp(name + 1, VENDOR_LIBRARY_PREFIX, strlen(VENDOR_LIBRARY_PREFIX)) == 0)
        vendor = (unsigned)strtoul(name + 1 + strlen(VENDOR_LIBRARY_PREFIX), NULL, 10);
    decoygpu_private_icd()->load(vendor, list);
}

__attribute__((destructor)) static void unload(void)
{
    decoygpu_private_icd()->unload(vendor);
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                       cl_uint *num_platforms)
{
    return list(num_entries, platforms, num_platforms);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                  size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    return decoygpu_private_icd()->describe(platform, param_name, param_value_size, param_value,
                                            param_value_size_ret);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    return decoygpu_private_icd()->find(vendor, func_name);
}
