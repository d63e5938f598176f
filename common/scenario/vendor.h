/* One item of a scenario's `drivers`: how an OpenCL driver presents itself to a loader. Plain data;
 * no locking. */
#pragma once

#include "common/scenario/document.h"

#define MAX_PLATFORMS 8

struct vendor_spec {
    char name[64];
    char extensions[512];
    bool has_extensions; /* which replace those that the other keys imply */
    unsigned platform_count;
    device_set devices;
    unsigned major, minor; /* of OpenCL; 0 for the highest of any device */
    unsigned icd_major;
    bool unloadable;
    int error; /* of clIcdGetPlatformIDsKHR */
};

/* `node` is NULL for the driver that there is by default. */
int vendor_read(struct vendor_spec *spec, size_t index, struct document *document,
                const yaml_node_t *node, size_t device_count);
