/* The structs that cross NVML's API. */
#pragma once

#include <stdint.h>

/* A device's handle is its place in the setup. */
typedef const struct device_spec *nvml_handle;

struct nvml_pci {
    char short_id[16];
    unsigned domain, bus, slot, product, subsystem;
    char id[32];
};

struct nvml_memory {
    uint64_t total, free, used;
};

struct nvml_memory_v2 {
    unsigned version;
    uint64_t total, reserved, free, used;
};

struct nvml_process {
    unsigned pid;
    uint64_t used;
};

struct nvml_process_v2 {
    struct nvml_process common;
    unsigned gpu_instance, compute_instance;
};
