#include "icd/platform.h"

#include "icd/dispatch.h"

#include <pthread.h>
#include <sys/mman.h>

#define ICD_EXTENSION "cl_khr_icd"
#define UNLOADABLE_EXTENSION "cl_khr_icd_unloadable"
#define PLATFORM_UNLOADABLE 0x0921
#define MOST_EXTENSIONS 32

static struct _cl_platform_id *all;
static size_t all_count;

static void make_platform(cl_platform_id platform, unsigned vendor, unsigned index)
{
    const struct vendor_spec *spec = &process.setup.vendors[vendor];

    platform->dispatch[0] = dispatch_table(spec->icd_major);
    platform->spec = spec;
    platform->vendor = vendor;
    platform->index = index;
    FOR_EACH_DEVICE (i, spec->devices) {
        platform->roots[i] = (struct _cl_device_id){
            .object = {.dispatch = {platform->dispatch[0]},
                       .devices = DEVICE_BIT(i),
                       .kind = KIND_COUNT},
            .platform = platform,
            .index = i,
            .compute_units =
                (cl_uint)process.setup.devices[i].attributes[ATTRIBUTE_max_compute_units]};
    }
}

static void make_all(void)
{
    size_t count = 0;

    for (size_t i = 0; i < process.setup.vendor_count; i++)
        count += process.setup.vendors[i].platform_count;
    /* Out of LeakSanitizer's sight: a pointer into a loader's record would hide that leak. */
    void *memory = mmap(NULL, max_u64(count, 1) * sizeof *all, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        process_internal_error(NO_HOST_MEMORY);
        return;
    }
    cl_platform_id next = all = memory;
    for (unsigned vendor = 0; vendor < process.setup.vendor_count; vendor++)
        for (unsigned i = 0; i < process.setup.vendors[vendor].platform_count; i++)
            make_platform(next++, vendor, i);
    __atomic_store_n(&all_count, count, __ATOMIC_RELEASE);
}

static size_t count_all(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!__atomic_load_n(&all_count, __ATOMIC_ACQUIRE) && process_start())
        pthread_once(&once, make_all);
    return __atomic_load_n(&all_count, __ATOMIC_ACQUIRE);
}

cl_platform_id platform_at(size_t vendor, size_t index)
{
    for (size_t i = 0, count = count_all(); i < count; i++)
        if (all[i].vendor == vendor && all[i].index == index)
            return &all[i];
    return NULL;
}

/* The one that this address lies in. */
static cl_platform_id around(const void *address)
{
    size_t count = count_all(), index = ((uintptr_t)address - (uintptr_t)all) / sizeof *all;
    return index < count ? &all[index] : NULL;
}

bool platform_is_ours(const void *handle)
{
    return handle && around(handle) == handle;
}

bool platform_has_root(const void *device)
{
    cl_platform_id platform = around(device);
    uintptr_t offset = platform ? (uintptr_t)device - (uintptr_t)platform->roots : 1;

    return offset < sizeof all->roots && offset % sizeof *all->roots == 0 &&
           ((const struct _cl_device_id *)device)->platform;
}

cl_platform_id platform_find(cl_platform_id handle)
{
    if (!handle)
        return count_all() ? all : NULL;
    return platform_is_ours(handle) ? handle : NULL;
}

cl_version platform_version(cl_platform_id platform)
{
    cl_version version = CL_MAKE_VERSION(1, 0, 0);

    if (platform->spec->major)
        return CL_MAKE_VERSION(platform->spec->major, platform->spec->minor, 0);
    for (size_t i = 0; i < process.setup.device_count; i++) {
        const struct device_spec *spec = &process.setup.devices[i];
        if (!platform->spec->devices || platform->spec->devices & DEVICE_BIT(i))
            version = (cl_version)max_u64(version, CL_MAKE_VERSION(spec->major, spec->minor, 0));
    }
    return version;
}

cl_int answer_platform_version(struct answer answer, cl_platform_id platform)
{
    cl_version version = platform_version(platform);
    char text[64];

    snprintf(text, sizeof text, "OpenCL %u.%u " PACKAGE_STRING, CL_VERSION_MAJOR(version),
             CL_VERSION_MINOR(version));
    return answer_text(answer, text);
}

void platform_set_dispatch_data(cl_platform_id platform, const void *data)
{
    platform->dispatch[1] = data;
    FOR_EACH_DEVICE (i, platform->spec->devices)
        platform->roots[i].object.dispatch[1] = data;
}

static const char *extensions_of(const struct vendor_spec *spec)
{
    if (spec->has_extensions)
        return spec->extensions;
    return spec->unloadable ? ICD_EXTENSION " " UNLOADABLE_EXTENSION : ICD_EXTENSION;
}

static cl_int answer_extensions(struct answer answer, const struct vendor_spec *spec)
{
    cl_name_version list[MOST_EXTENSIONS] = {0};
    const char *at = extensions_of(spec);
    size_t count = 0;

    for (; *(at += strspn(at, " ")) && count < MOST_EXTENSIONS; at += strcspn(at, " "), count++) {
        char *name = list[count].name;
        snprintf(name, sizeof list->name, "%.*s", (int)strcspn(at, " "), at);
        list[count].version =
            CL_MAKE_VERSION(strcmp(name, ICD_EXTENSION) ? 1 : spec->icd_major, 0, 0);
    }
    return answer_bytes(answer, list, count * sizeof *list);
}

static cl_int enter(struct call *call, cl_platform_id platform)
{
    return platform ? fault_gate(call, 0, 0) : CL_INVALID_PLATFORM;
}

cl_int icd_clGetPlatformInfo(cl_platform_id handle, cl_platform_info query, ANSWER_PARAMETERS)
{
    BEGIN_CALL(call, clGetPlatformInfo);
    struct answer answer = TAKE_ANSWER;
    cl_platform_id platform = platform_find(handle);
    cl_int error = enter(&call, platform);
    char text[128];

    if (error)
        return error;
    const struct vendor_spec *spec = platform->spec;
    switch (query) {
    case CL_PLATFORM_PROFILE:
        return answer_text(answer, "FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return answer_platform_version(answer, platform);
    case CL_PLATFORM_NUMERIC_VERSION:
        return spec->major && spec->major < 3
                   ? CL_INVALID_VALUE
                   : ANSWER(answer, cl_version, platform_version(platform));
    case CL_PLATFORM_NAME:
        snprintf(text, sizeof text, "%s, platform %u", spec->name, platform->index);
        return answer_text(answer, platform->index ? text : spec->name);
    case CL_PLATFORM_VENDOR:
        return answer_text(answer, spec->name);
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(answer, extensions_of(spec));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return spec->major && spec->major < 3 ? CL_INVALID_VALUE : answer_extensions(answer, spec);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return ANSWER(answer, cl_ulong, 1);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        snprintf(text, sizeof text, "DECOY%u", platform->vendor);
        return answer_text(answer, platform->vendor ? text : "DECOY");
    case PLATFORM_UNLOADABLE:
        return strstr(extensions_of(spec), UNLOADABLE_EXTENSION)
                   ? ANSWER(answer, cl_bool, spec->unloadable)
                   : CL_INVALID_VALUE;
    default:
        return CL_INVALID_VALUE;
    }
}

/* Unloading the compiler is only a hint. */
cl_int icd_clUnloadCompiler(void)
{
    BEGIN_CALL(call, clUnloadCompiler);
    return CL_SUCCESS;
}

cl_int icd_clUnloadPlatformCompiler(cl_platform_id platform)
{
    BEGIN_CALL(call, clUnloadPlatformCompiler);
    return enter(&call, platform_find(platform));
}
