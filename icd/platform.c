#include "icd/platform.h"

#include "icd/answer.h"

#define ICD_EXTENSION "cl_khr_icd"

struct _cl_platform_id the_platform = {{&icd_dispatch}};

cl_int platform_check(cl_platform_id platform)
{
    return !platform || platform == &the_platform ? CL_SUCCESS : CL_INVALID_PLATFORM;
}

static cl_int enter(struct call *call, cl_platform_id platform)
{
    cl_int error = platform_check(platform);
    return error ? error : fault_gate(call, 0, 0);
}

cl_int icd_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    struct call call = CALL(clGetPlatformIDs);
    cl_int error = process_start() ? enter(&call, NULL) : CL_PLATFORM_NOT_FOUND_KHR;

    if (!error && (platforms ? !room : !count))
        return CL_INVALID_VALUE;
    if (count)
        *count = error ? 0 : 1;
    if (platforms && !error)
        platforms[0] = &the_platform;
    return error;
}

/* The highest of any device. */
static cl_version platform_version(void)
{
    cl_version version = CL_MAKE_VERSION(1, 0, 0);

    for (size_t i = 0; i < process.setup.device_count; i++) {
        const struct device_spec *spec = &process.setup.devices[i];
        version = (cl_version)greater(version, CL_MAKE_VERSION(spec->major, spec->minor, 0));
    }
    return version;
}

cl_int icd_clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, ANSWER_PARAMETERS)
{
    struct call call = CALL(clGetPlatformInfo);
    struct answer answer = TAKE_ANSWER;
    cl_int error = enter(&call, platform);
    char text[64];

    if (error)
        return error;
    switch (query) {
    case CL_PLATFORM_PROFILE:
        return answer_text(answer, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        snprintf(text, sizeof text, "OpenCL %u.%u " PACKAGE_STRING,
                 CL_VERSION_MAJOR(platform_version()), CL_VERSION_MINOR(platform_version()));
        return answer_text(answer, text);
    case CL_PLATFORM_NUMERIC_VERSION:
        return ANSWER(answer, cl_version, platform_version());
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return answer_text(answer, PACKAGE_NAME);
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(answer, ICD_EXTENSION);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_bytes(answer, &(cl_name_version){CL_MAKE_VERSION(1, 0, 0), ICD_EXTENSION},
                            sizeof(cl_name_version));
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER(answer, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(answer, "DECOY");
    default:
        return CL_INVALID_VALUE;
    }
}

static void *find_function(const char *name)
{
    if (name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return (void *)icd_clGetPlatformIDs;
    return name && strcmp(name, "clGetPlatformInfo") == 0 ? (void *)icd_clGetPlatformInfo : NULL;
}

void *icd_clGetExtensionFunctionAddress(const char *name)
{
    CALL(clGetExtensionFunctionAddress);
    return find_function(name);
}

void *icd_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    CALL(clGetExtensionFunctionAddressForPlatform);
    return platform_check(platform) ? NULL : find_function(name);
}

/* Unloading the compiler is only a hint. */
cl_int icd_clUnloadCompiler(void)
{
    CALL(clUnloadCompiler);
    return CL_SUCCESS;
}

cl_int icd_clUnloadPlatformCompiler(cl_platform_id platform)
{
    struct call call = CALL(clUnloadPlatformCompiler);
    return enter(&call, platform);
}
