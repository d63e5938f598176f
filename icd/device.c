#include "icd/device.h"

#include "icd/platform.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KNOWN_TYPES \
    (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | \
     CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM)

static void finalise(struct object *object)
{
    free(((cl_device_id)object)->partition.items);
    object_retire(object);
}

struct handle_type sub_devices = HANDLE_TYPE(struct _cl_device_id, finalise, CL_INVALID_DEVICE);

cl_int device_check(struct call *call, cl_device_id device)
{
    return platform_has_root(device) ? CL_SUCCESS : handle_check(call, &sub_devices, device);
}

cl_int device_enter(struct call *call, cl_device_id device)
{
    cl_int error = device_check(call, device);
    return error ? error : fault_gate(call, device->object.devices, 0);
}

bool device_is_among(cl_device_id device, const cl_device_id *devices, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (devices[i] == device)
            return true;
    return false;
}

cl_device_type device_type(cl_device_id device)
{
    static const cl_device_type types[DEVICE_TYPE_COUNT] = {
        [DEVICE_GPU] = CL_DEVICE_TYPE_GPU,
        [DEVICE_CPU] = CL_DEVICE_TYPE_CPU,
        [DEVICE_ACCELERATOR] = CL_DEVICE_TYPE_ACCELERATOR,
    };
    return types[device_spec(device)->type];
}

cl_int device_select(cl_platform_id platform, cl_device_type type, cl_device_id *devices,
                     cl_uint *count)
{
    *count = 0;
    if (!(type & KNOWN_TYPES))
        return CL_INVALID_DEVICE_TYPE;
    FOR_EACH_DEVICE (i, platform->spec->devices) {
        bool is_first = !(platform->spec->devices & (DEVICE_BIT(i) - 1));
        if (type & device_type(&platform->roots[i]) || (type & CL_DEVICE_TYPE_DEFAULT && is_first))
            devices[(*count)++] = &platform->roots[i];
    }
    return *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int icd_clGetDeviceIDs(cl_platform_id handle, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count_ret)
{
    BEGIN_CALL(call, clGetDeviceIDs);
    cl_device_id found[MAX_DEVICES];
    cl_uint count = 0;
    cl_platform_id platform = platform_find(handle);
    cl_int error = platform ? fault_gate(&call, 0, 0) : CL_INVALID_PLATFORM;

    if (!error)
        error = (devices ? !room : !count_ret) ? CL_INVALID_VALUE
                                               : device_select(platform, type, found, &count);
    if (count_ret && (!error || error == CL_DEVICE_NOT_FOUND))
        *count_ret = count;
    if (devices && !error)
        memcpy(devices, found, min_u64(room, count) * sizeof(cl_device_id));
    return error;
}

struct partition {
    const cl_device_partition_property *properties;
    size_t length; /* without the closing 0 */
    cl_uint count;
};

static cl_int plan_by_counts(cl_device_id device, struct partition *partition)
{
    const cl_device_partition_property *units = partition->properties + 1;
    uint64_t total = 0;

    for (; *units != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; units++) {
        total += (uint64_t)*units;
        if (*units < 0 || total > device->compute_units)
            return CL_INVALID_DEVICE_PARTITION_COUNT;
        partition->count++;
    }
    partition->length = partition->count + 2;
    bool fits = partition->count &&
                partition->count <= device_attribute(device, ATTRIBUTE_partition_max_sub_devices);
    return fits ? CL_SUCCESS : CL_INVALID_DEVICE_PARTITION_COUNT;
}

static cl_int plan_partition(cl_device_id device, struct partition *partition)
{
    const cl_device_partition_property *properties = partition->properties;
    uint64_t most = device_attribute(device, ATTRIBUTE_partition_max_sub_devices);

    if (!properties || most <= 1)
        return CL_INVALID_VALUE;
    if (properties[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        return plan_by_counts(device, partition);
    if (properties[0] != CL_DEVICE_PARTITION_EQUALLY || properties[1] <= 0 ||
        properties[1] > (intptr_t)device->compute_units || properties[2])
        return CL_INVALID_VALUE;
    partition->length = 2;
    partition->count = (cl_uint)min_u64(most, device->compute_units / (cl_uint)properties[1]);
    return CL_SUCCESS;
}

static cl_int make_sub_devices(struct call *call, cl_device_id parent,
                               const struct partition *partition, cl_device_id *result)
{
    const struct object_plan plan = {.type = &sub_devices.objects,
                                     .kind = KIND_CL_SUB_DEVICE,
                                     .parent = platform_has_root(parent) ? NULL : &parent->object,
                                     .devices = parent->object.devices,
                                     .charged = 0,
                                     .bytes = 0};
    bool equally = partition->properties[0] == CL_DEVICE_PARTITION_EQUALLY;
    cl_device_id *made = calloc(partition->count, sizeof(cl_device_id));
    cl_int error = CL_SUCCESS;

    if (!made)
        return icd_no_memory();
    for (cl_uint i = 0; i < partition->count; i++) {
        made[i] = handle_reserve(call, &plan, &error);
        if (!made[i])
            break;
        handle_inherit_dispatch(&made[i]->object, &parent->object);
        made[i]->platform = parent->platform;
        made[i]->index = parent->index;
        made[i]->parent = parent;
        made[i]->compute_units = (cl_uint)partition->properties[equally ? 1 : 1 + i];
        error = handle_keep_properties(&made[i]->partition, partition->properties,
                                       partition->length, sizeof *partition->properties);
    }
    for (cl_uint i = 0; i < partition->count; i++)
        if (handle_finish(call, made[i], error, NULL))
            result[i] = made[i];
    free(made);
    return error;
}

cl_int icd_clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                              cl_uint room, cl_device_id *devices, cl_uint *count_ret)
{
    BEGIN_CALL(call, clCreateSubDevices);
    struct partition partition = {.properties = properties};
    cl_int error = device_enter(&call, device);

    if (!error)
        error = plan_partition(device, &partition);
    if (!error && devices)
        error = room < partition.count ? CL_INVALID_VALUE
                                       : make_sub_devices(&call, device, &partition, devices);
    if (!error && count_ret)
        *count_ret = partition.count;
    return error;
}

cl_int icd_clRetainDevice(cl_device_id device)
{
    BEGIN_CALL(call, clRetainDevice);
    return platform_has_root(device) ? device_enter(&call, device)
                                     : handle_retain(&call, &sub_devices, device);
}

cl_int icd_clReleaseDevice(cl_device_id device)
{
    BEGIN_CALL(call, clReleaseDevice);
    return platform_has_root(device) ? device_enter(&call, device)
                                     : handle_release(&call, &sub_devices, device);
}

/* pocl's profiling times are from this clock too. */
static cl_int read_timers(struct call *call, cl_device_id device, cl_ulong *device_time,
                          cl_ulong *host_time)
{
    cl_int error = device_enter(call, device);
    struct timespec now;

    if (error)
        return error;
    if (!device_time || !host_time)
        return CL_INVALID_VALUE;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    *device_time = *host_time = (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
    return CL_SUCCESS;
}

cl_int icd_clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_time, cl_ulong *host_time)
{
    BEGIN_CALL(call, clGetDeviceAndHostTimer);
    return read_timers(&call, device, device_time, host_time);
}

cl_int icd_clGetHostTimer(cl_device_id device, cl_ulong *host_time)
{
    BEGIN_CALL(call, clGetHostTimer);
    return read_timers(&call, device, host_time, host_time);
}
