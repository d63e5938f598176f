/* What a loader does with a driver: loads it, asks for its functions and platforms, and unloads it.
 */
#include "common/util/locate.h"
#include "icd/dispatch.h"
#include "icd/platform.h"
#include "icd/shim.h"
#include "icd/trace.h"
#include "tracker/teardown.h"

#include <dlfcn.h>
#include <string.h>

/* Under the tracker lock. */
static struct shim {
    clIcdGetPlatformIDsKHR_fn list; /* the last that it gave */
    bool is_loaded;
    unsigned unloaded_in; /* which epoch */
} shims[MAX_VENDORS];

/* A shim's destructor also runs at exit, and then the shim stays in memory. */
static void uncount_unloads_at_exit(void)
{
    for (size_t i = 0; i < MAX_VENDORS; i++) {
        Dl_info place;
        if (!shims[i].list || shims[i].is_loaded || shims[i].unloaded_in != process.epoch ||
            !dladdr((void *)shims[i].list, &place))
            continue;
        char numbered[64];
        snprintf(numbered, sizeof numbered, VENDOR_LIBRARY_PREFIX "%zu.so", i);
        const char *name = text_file_name(place.dli_fname);
        if (strcmp(name, i ? numbered : ICD_LIBRARY) == 0)
            process.ledger->unloads[i]--;
    }
}

static void load(unsigned vendor, clIcdGetPlatformIDsKHR_fn list)
{
    DEFER_INTERRUPTIONS();
    if (vendor >= MAX_VENDORS)
        return;
    process_start();
    process_at_end(uncount_unloads_at_exit);
    process_lock();
    shims[vendor] = (struct shim){.list = list, .is_loaded = true};
    process.ledger->loads[vendor]++;
    process_unlock();
    teardown_note_load();
}

static void unload(unsigned vendor)
{
    DEFER_INTERRUPTIONS();
    bool any_left = false;

    if (vendor >= MAX_VENDORS)
        return;
    process_lock();
    shims[vendor].is_loaded = false;
    shims[vendor].unloaded_in = process.epoch;
    process.ledger->unloads[vendor]++;
    for (size_t i = 0; i < MAX_VENDORS; i++)
        any_left |= shims[i].is_loaded;
    process_unlock();
    if (!any_left)
        teardown_note_unload();
}

static cl_int list_platforms(unsigned vendor, cl_uint room, cl_platform_id *platforms,
                             cl_uint *count_ret)
{
    BEGIN_CALL(call, clGetPlatformIDs);
    bool exists = process_start() && vendor < process.setup.vendor_count;
    cl_int error = exists ? fault_gate(&call, 0, 0) : CL_PLATFORM_NOT_FOUND_KHR;
    cl_uint count = 0;

    if (!error)
        error = process.setup.vendors[vendor].error;
    if (!error && (platforms ? !room : !count_ret))
        return CL_INVALID_VALUE;
    for (; !error && platform_at(vendor, count); count++)
        if (platforms && count < room)
            platforms[count] = platform_at(vendor, count);
    if (count_ret)
        *count_ret = count;
    return error || count ? error : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int list(unsigned vendor, cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    cl_int error = list_platforms(vendor, room, platforms, count);

    trace_loader_call(CALL_clGetPlatformIDs, (uintptr_t)error,
                      (uintptr_t[]){room, (uintptr_t)platforms, (uintptr_t)count});
    return error;
}

cl_int icd_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return list_platforms(0, room, platforms, count);
}

static cl_int describe(cl_platform_id platform, cl_platform_info query, size_t room, void *value,
                       size_t *size)
{
    cl_int error = icd_clGetPlatformInfo(platform, query, room, value, size);

    trace_loader_call(
        CALL_clGetPlatformInfo, (uintptr_t)error,
        (uintptr_t[]){(uintptr_t)platform, query, room, (uintptr_t)value, (uintptr_t)size});
    return error;
}

static void *find_for_dispatch(cl_platform_id platform, const char *name)
{
    BEGIN_CALL(call, clIcdGetFunctionAddressForPlatformKHR);
    return name && platform_is_ours(platform) ? dispatch_find(name) : NULL;
}

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
    BEGIN_CALL(call, clIcdSetPlatformDispatchDataKHR);
    if (!platform_is_ours(platform))
        return CL_INVALID_PLATFORM;
    platform_set_dispatch_data(platform, data);
    return CL_SUCCESS;
}

static void *find_function(unsigned vendor, const char *name)
{
    bool is_second =
        vendor < process.setup.vendor_count && process.setup.vendors[vendor].icd_major == 2;

    if (!name || vendor >= MAX_VENDORS)
        return NULL;
    if (strcmp(name, ICD_LIST_CALL) == 0) {
        process_lock();
        void *function = shims[vendor].is_loaded ? (void *)shims[vendor].list : NULL;
        process_unlock();
        return function;
    }
    if (is_second && strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
        return (void *)find_for_dispatch;
    if (is_second && strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
        return (void *)set_dispatch_data;
    return strcmp(name, "clGetPlatformInfo") == 0 ? (void *)describe : NULL;
}

static void *find(unsigned vendor, const char *name)
{
    BEGIN_CALL(call, clGetExtensionFunctionAddress);
    void *function = find_function(vendor, name);

    trace_loader_call(CALL_clGetExtensionFunctionAddress, (uintptr_t)function,
                      (uintptr_t[]){(uintptr_t)name});
    return function;
}

void *icd_clGetExtensionFunctionAddress(const char *name)
{
    BEGIN_CALL(call, clGetExtensionFunctionAddress);
    return find_function(0, name);
}

void *icd_clGetExtensionFunctionAddressForPlatform(cl_platform_id handle, const char *name)
{
    BEGIN_CALL(call, clGetExtensionFunctionAddressForPlatform);
    cl_platform_id platform = platform_find(handle);
    return platform ? find_function(platform->vendor, name) : NULL;
}

const struct icd_services *decoygpu_private_icd(void)
{
    static const struct icd_services services = {load, unload, list, find, describe};
    return &services;
}
