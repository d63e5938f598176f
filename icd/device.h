/* Devices and sub-devices. A sub-device shares its root's memory and limits. Constant once made. */
#pragma once

#include "icd/handle.h"

struct _cl_device_id {
    struct object object; /* a root device is not counted, and uses only `dispatch` and `devices` */
    cl_platform_id platform;
    unsigned index; /* of the root, in the setup */
    cl_device_id parent;
    cl_uint compute_units;
    struct properties partition;
};

extern struct handle_type sub_devices;

cl_int device_check(struct call *call, cl_device_id device);
cl_int device_enter(struct call *call, cl_device_id device);

/* Fills `devices`, which has room for MAX_DEVICES, with the root devices of a type. */
cl_int device_select(cl_platform_id platform, cl_device_type type, cl_device_id *devices,
                     cl_uint *count);

cl_device_type device_type(cl_device_id device);

static inline const struct device_spec *device_spec(cl_device_id device)
{
    return &process.setup.devices[device->index];
}

/* The value that clGetDeviceInfo gives, which may start the backend. */
uint64_t device_attribute(cl_device_id device, enum attribute attribute);

bool device_is_among(cl_device_id device, const cl_device_id *devices, size_t count);
