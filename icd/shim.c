#include "icd/shim.h"

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                       cl_uint *num_platforms)
{
    return decoygpu_private_icd()->clGetPlatformIDs(num_entries, platforms, num_platforms);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                  size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    return decoygpu_private_icd()->clGetPlatformInfo(platform, param_name, param_value_size,
                                                     param_value, param_value_size_ret);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    return decoygpu_private_icd()->clGetExtensionFunctionAddress(func_name);
}
