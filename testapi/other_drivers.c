#include "testapi/other_drivers.h"

#include "api/opencl_headers.h"
#include "common/util/text.h"
#include "tracker/hooks.h"
#include "tracker/process.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

#define ADVICE "so nothing can be checked; run the program under `decoygpu run`"

struct other_drivers {
    unsigned long long loads; /* of libraries, when these were found */
    char opencl[128], cuda[128];
};

struct library_list {
    struct text_list paths;
    unsigned long long known_loads, loads;
};

static int note_library(struct dl_phdr_info *info, size_t size, void *target)
{
    struct library_list *libraries = target;
    struct problem problem;

    (void)size;
    libraries->loads = info->dlpi_adds;
    if (libraries->loads == libraries->known_loads)
        return 1;
    if (*info->dlpi_name && !text_starts_with(text_file_name(info->dlpi_name), "libdecoygpu"))
        text_list_add(&libraries->paths, &problem, "%s", info->dlpi_name);
    return 0;
}

/* Not one that it gets from a library that it needs. */
static void *own_symbol(void *library, const char *path, const char *name)
{
    void *symbol = dlsym(library, name);
    Dl_info place;

    return symbol && dladdr(symbol, &place) && strcmp(place.dli_fname, path) == 0 ? symbol : NULL;
}

/* A library with a loader's name may be a whole driver, or a loader that does not list us. */
static bool answers_without_us(void *loader)
{
    __typeof__(&clGetPlatformIDs) list = (__typeof__(list))dlsym(loader, "clGetPlatformIDs");
    cl_uint count = 0;

    return list && !process_has_had_calls() && list(0, NULL, &count) == CL_SUCCESS && count &&
           !process_has_had_calls();
}

static bool is_opencl_driver(void *library, const char *path)
{
    if (catalog_is_loader(text_file_name(path)))
        return answers_without_us(library);
    void *(*find)(const char *) =
        (void *(*)(const char *))own_symbol(library, path, "clGetExtensionFunctionAddress");
    return find && library != __atomic_load_n(&hooks.private_library, __ATOMIC_RELAXED) &&
           find(ICD_LIST_CALL);
}

static void examine(const char *path, struct other_drivers *other_drivers)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    const char *name = text_file_name(path);

    if (!library)
        return;
    if (text_starts_with(name, "libcuda.so") && !dlsym(library, "decoygpu_private_cuda"))
        snprintf(other_drivers->cuda, sizeof other_drivers->cuda, "%s", name);
    else if (is_opencl_driver(library, path))
        snprintf(other_drivers->opencl, sizeof other_drivers->opencl, "%s", name);
    dlclose(library);
}

/* A driver that was there once still counts after it has been unloaded. */
static struct other_drivers find_other_drivers(void)
{
    static struct other_drivers known;

    process_lock();
    struct other_drivers other_drivers = known;
    process_unlock();
    for (;;) {
        struct library_list libraries = {.known_loads = other_drivers.loads};
        dl_iterate_phdr(note_library, &libraries);
        if (libraries.loads == other_drivers.loads)
            break;
        other_drivers.loads = libraries.loads;
        for (size_t i = 0; i < libraries.paths.count; i++)
            examine(libraries.paths.items[i], &other_drivers);
        text_list_clear(&libraries.paths);
        dlerror();
    }
    process_lock();
    known = other_drivers;
    process_unlock();
    return other_drivers;
}

int other_drivers_check(mark_id since, struct problem *problem)
{
    struct other_drivers other_drivers = find_other_drivers();

    if (*other_drivers.cuda)
        return problem_set(problem,
                           "the program's CUDA calls are going to another driver (%s), " ADVICE,
                           other_drivers.cuda);
    process_lock();
    bool uses_ours =
        process.ledger->totals.of[KIND_CL_CONTEXT][COUNT_LIVE] || marks_saw_context(since);
    process_unlock();
    if (*other_drivers.opencl && !uses_ours)
        return problem_set(problem,
                           "the program's OpenCL calls are going to another driver (%s), " ADVICE
                           ", or unset OCL_ICD_VENDORS",
                           other_drivers.opencl);
    return 0;
}
