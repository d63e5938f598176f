#include "api/catalog.h"

#include "api/opencl_headers.h"

#include <string.h>

#define CALL_ROW(name, classes, ...) {#name, classes, (const int[]){__VA_ARGS__, 0}},
#define UNSUPPORTED_ROW(name, position) CALL_ROW(name, CLASS_OTHER, 0)
const struct call_info catalog_calls[CALL_COUNT] = {OPENCL_CALLS(CALL_ROW)
                                                        OPENCL_UNSUPPORTED_CALLS(UNSUPPORTED_ROW)};

#define ERROR_ROW(name) {#name, name},
const struct error_info catalog_errors[] = {OPENCL_ERRORS(ERROR_ROW)};
const size_t catalog_error_count = sizeof catalog_errors / sizeof *catalog_errors;

#define ATTRIBUTE_ROW(key, ...) #key,
const char *const catalog_attributes[ATTRIBUTE_COUNT] = {OPENCL_ATTRIBUTES(ATTRIBUTE_ROW)};

const char *const catalog_classes[CLASS_COUNT] = {
    "alloc",    "create", "retain", "release", "enqueue",
    "transfer", "launch", "build",  "sync",    "query",
};

const struct kind_info catalog_kinds[KIND_COUNT] = {
    [KIND_CL_CONTEXT] = {"cl.context", false}, [KIND_CL_QUEUE] = {"cl.queue", false},
    [KIND_CL_BUFFER] = {"cl.buffer", true},    [KIND_CL_SUB_BUFFER] = {"cl.sub_buffer", false},
    [KIND_CL_IMAGE] = {"cl.image", true},      [KIND_CL_SAMPLER] = {"cl.sampler", false},
    [KIND_CL_PROGRAM] = {"cl.program", false}, [KIND_CL_KERNEL] = {"cl.kernel", false},
    [KIND_CL_EVENT] = {"cl.event", false},     [KIND_CL_SVM] = {"cl.svm", true},
    [KIND_CL_MAPPING] = {"cl.mapping", false}, [KIND_CL_SUB_DEVICE] = {"cl.sub_device", false},
};

const char *catalog_error_name(int code)
{
    for (size_t i = 0; i < catalog_error_count; i++)
        if (catalog_errors[i].code == code)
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

int catalog_device_lost_error(enum call_id call)
{
    if (catalog_error_is_legal(call, CL_OUT_OF_RESOURCES))
        return CL_OUT_OF_RESOURCES;
    if (catalog_error_is_legal(call, CL_OUT_OF_HOST_MEMORY))
        return CL_OUT_OF_HOST_MEMORY;
    return catalog_calls[call].errors[0];
}

int catalog_default_error(enum call_id call)
{
    if (catalog_error_is_legal(call, CL_MEM_OBJECT_ALLOCATION_FAILURE))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return catalog_device_lost_error(call);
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
