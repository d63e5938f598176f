#include "api/catalog.h"

#include "api/cuda_errors.h"
#include "api/opencl_headers.h"

#include <string.h>

/* clang-format off */
#define CALL_ROW(api, name, classes, ...) {#name, api, classes, (const int[]){__VA_ARGS__, 0}},
#define OPENCL_ROW(name, ...) CALL_ROW(API_OPENCL, name, __VA_ARGS__)
#define UNSUPPORTED_ROW(name, position) OPENCL_ROW(name, CLASS_OTHER, 0)
const struct call_info catalog_calls[CALL_COUNT] = {
    OPENCL_CALLS(OPENCL_ROW)
    OPENCL_UNSUPPORTED_CALLS(UNSUPPORTED_ROW)
    OPENCL_LOADER_CALLS(OPENCL_ROW)
#define API_CALL(name, classes, traits, ...) CALL_ROW(API_CUDA_DRIVER, name, classes, __VA_ARGS__)
#include "api/cuda_driver_calls.def"
#define API_CALL(name, classes, traits, ...) CALL_ROW(API_CUDA_RUNTIME, name, classes, __VA_ARGS__)
#include "api/cuda_runtime_calls.def"
#define API_CALL(name, classes, traits, ...) CALL_ROW(API_NVML, name, classes, __VA_ARGS__)
#include "api/nvml_calls.def"
    OPENCL_ROW(malloc, CLASS_OTHER, 0)
};

#define OPENCL_ERROR(name) {#name, API_OPENCL, name},
#define DRIVER_ERROR(name, code) {#name, API_CUDA_DRIVER, code},
#define RUNTIME_ERROR(name, code) {#name, API_CUDA_RUNTIME, code},
#define NVML_ERROR(name, code) {#name, API_NVML, code},
const struct error_info catalog_errors[] = {
    OPENCL_ERRORS(OPENCL_ERROR)
    CUDA_DRIVER_ERRORS(DRIVER_ERROR)
    CUDA_RUNTIME_ERRORS(RUNTIME_ERROR)
    NVML_ERRORS(NVML_ERROR)
};
/* clang-format on */
const size_t catalog_error_count = sizeof catalog_errors / sizeof *catalog_errors;

const char *const catalog_error_prefixes[API_COUNT] = {"CL_", "CUDA_ERROR_", "cudaError",
                                                       "NVML_ERROR_"};

#define CUDA_ATTRIBUTE_ROW(key, number, usual) [number] = {#key, usual},
const struct cuda_attribute_info catalog_cuda_attributes[CUDA_ATTRIBUTE_COUNT] = {
    CUDA_ATTRIBUTES(CUDA_ATTRIBUTE_ROW)};

#define ATTRIBUTE_ROW(key, ...) #key,
const char *const catalog_attributes[ATTRIBUTE_COUNT] = {OPENCL_ATTRIBUTES(ATTRIBUTE_ROW)};

const char *const catalog_classes[CLASS_COUNT] = {
    "alloc",    "create", "retain", "release", "enqueue",
    "transfer", "launch", "build",  "sync",    "query",
};

const struct kind_info catalog_kinds[KIND_COUNT] = {
    [KIND_HOST] = {"host", true},
    [KIND_CL_CONTEXT] = {"cl.context", false},
    [KIND_CL_QUEUE] = {"cl.queue", false},
    [KIND_CL_BUFFER] = {"cl.buffer", true},
    [KIND_CL_SUB_BUFFER] = {"cl.sub_buffer", false},
    [KIND_CL_IMAGE] = {"cl.image", true},
    [KIND_CL_SAMPLER] = {"cl.sampler", false},
    [KIND_CL_PROGRAM] = {"cl.program", false},
    [KIND_CL_KERNEL] = {"cl.kernel", false},
    [KIND_CL_EVENT] = {"cl.event", false},
    [KIND_CL_SVM] = {"cl.svm", true},
    [KIND_CL_MAPPING] = {"cl.mapping", false},
    [KIND_CL_SUB_DEVICE] = {"cl.sub_device", false},
    [KIND_CUDA_CONTEXT] = {"cuda.context", false},
    [KIND_CUDA_MEMORY] = {"cuda.memory", true},
    [KIND_CUDA_MANAGED] = {"cuda.managed", true},
    [KIND_CUDA_POOL_MEMORY] = {"cuda.pool_memory", true},
    [KIND_CUDA_PINNED] = {"cuda.pinned", true},
    [KIND_CUDA_REGISTERED] = {"cuda.registered", false},
    [KIND_CUDA_ARRAY] = {"cuda.array", true},
    [KIND_CUDA_STREAM] = {"cuda.stream", false},
    [KIND_CUDA_EVENT] = {"cuda.event", false},
    [KIND_CUDA_MODULE] = {"cuda.module", false},
    [KIND_CUDA_GRAPH] = {"cuda.graph", false},
    [KIND_CUDA_GRAPH_EXEC] = {"cuda.graph_exec", false},
    [KIND_CUDA_LIBRARY] = {"cuda.library", false},
    [KIND_CUDA_LINK] = {"cuda.link", false},
    [KIND_CUDA_TEXTURE] = {"cuda.texture", false},
    [KIND_CUDA_SURFACE] = {"cuda.surface", false},
    [KIND_CUDA_POOL] = {"cuda.pool", false},
    [KIND_CUDA_PHYSICAL_MEMORY] = {"cuda.physical_memory", true},
    [KIND_CUDA_ADDRESS_RANGE] = {"cuda.address_range", false},
    [KIND_CUDA_MAPPING] = {"cuda.mapping", false},
    [KIND_CUDA_USER_OBJECT] = {"cuda.user_object", false},
    [KIND_CUDA_HEAP] = {"cuda.heap", true},
};

const char *catalog_error_name(enum api api, int code)
{
    for (size_t i = 0; i < catalog_error_count; i++)
        if (catalog_errors[i].code == code && catalog_errors[i].api == api)
            return catalog_errors[i].name;
    return NULL;
}

bool catalog_error_is_legal(enum call_id call, int code)
{
    for (const int *error = catalog_calls[call].errors; *error; error++)
        if (*error == code)
            return true;
    return false;
}

bool catalog_share_errors(enum api a, enum api b)
{
    return (a == API_CUDA_RUNTIME ? API_CUDA_DRIVER : a) ==
           (b == API_CUDA_RUNTIME ? API_CUDA_DRIVER : b);
}

/* `wanted` ends with 0. */
static int first_legal(enum call_id call, const int *wanted)
{
    while (*wanted && !catalog_error_is_legal(call, *wanted))
        wanted++;
    return *wanted ? *wanted : catalog_calls[call].errors[0];
}

int catalog_device_lost_error(enum call_id call)
{
    static const int wanted[API_COUNT][3] = {{CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY},
                                             {CUDA_ERROR_LAUNCH_FAILED},
                                             {cudaErrorLaunchFailure},
                                             {NVML_ERROR_GPU_IS_LOST}};

    return first_legal(call, wanted[catalog_calls[call].api]);
}

int catalog_default_error(enum call_id call)
{
    static const int wanted[API_COUNT][4] = {
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY},
        {CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_UNKNOWN},
        {cudaErrorMemoryAllocation, cudaErrorUnknown},
        {NVML_ERROR_MEMORY, NVML_ERROR_UNKNOWN}};

    return first_legal(call, wanted[catalog_calls[call].api]);
}

int catalog_documented_error(enum call_id call)
{
    const struct call_info *info = &catalog_calls[call];

    if (info->api == API_OPENCL)
        return catalog_default_error(call);
    return info->api != API_NVML && info->errors[0] == CUDA_UNDOCUMENTED ? 0 : info->errors[0];
}

bool catalog_is_wrapper(const char *function)
{
    static const char *const prefixes[] = {"__device_stub__", "__wrapper__device_stub_",
                                           "__cudaLaunchKernel"};

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(function, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    for (size_t i = 0; i < CALL_COUNT && strncmp(function, "cuda", 4) == 0; i++)
        if (strcmp(function, catalog_calls[i].name) == 0)
            return true;
    return false;
}

bool catalog_is_loader(const char *file_name)
{
    /* Python wheels carry a renamed copy, libOpenCL-<hash>.so. */
    return strncmp(file_name, "libOpenCL.", 10) == 0 || strncmp(file_name, "libOpenCL-", 10) == 0;
}

bool catalog_is_loader_probe(enum call_id call)
{
    return call == CALL_clGetPlatformInfo || call == CALL_clGetDeviceIDs;
}
