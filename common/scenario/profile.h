/* A device's identity and limits, read from a profile and from a scenario's `devices`. Every
 * profile starts from `generic`. Plain data; no locking. */
#pragma once

#include "api/catalog.h"
#include "common/scenario/document.h"

#define DEFAULT_PROFILE "generic"
#define NO_LIMIT UINT64_MAX

enum device_type { DEVICE_GPU, DEVICE_CPU, DEVICE_ACCELERATOR, DEVICE_TYPE_COUNT };
enum allocation { ALLOCATION_EAGER, ALLOCATION_LAZY, ALLOCATION_COUNT };

extern const char *const device_type_names[DEVICE_TYPE_COUNT];
extern const char *const allocation_names[ALLOCATION_COUNT];

struct cuda_spec {
    uint64_t page_size, pool_chunk; /* what allocations and pools are charged in */
    uint64_t context_cost, first_context_cost;
    bool any_architecture; /* loads code that was built for any card */
    int32_t attributes[CUDA_ATTRIBUTE_COUNT];
};

struct device_spec {
    char description[128];
    char name[128], vendor[128], driver_version[64];
    char version[64], c_version[64]; /* "OpenCL 1.1 CUDA", "OpenCL C 1.1" */
    unsigned major, minor;
    int type, allocation;
    uint64_t memory, reserved;
    uint64_t max_alloc;     /* NO_LIMIT unless set in bytes */
    double max_alloc_share; /* of `memory` */
    uint64_t limits[KIND_COUNT];
    uint64_t attributes[ATTRIBUTE_COUNT];
    char extensions[1024];
    struct cuda_spec cuda;
};

/* The files of scenarios/profiles, compiled in so that a driver needs no data folder. */
struct shipped_profile {
    const char *name, *text;
};

extern const struct shipped_profile shipped_profiles[];
extern const size_t shipped_profile_count;

/* Loads a shipped name, or a path. */
int profile_load(struct device_spec *spec, const char *name, struct problem *problem);

/* Whether the file is YAML with a profile's keys rather than a scenario's. */
bool profile_is_file(const char *path);

/* One item of a scenario's `devices`. `forced_profile`, if set, replaces the item's own. */
int profile_read_item(struct device_spec *spec, uint64_t *count, struct document *document,
                      yaml_node_t *node, const char *forced_profile);

/* "1.2", "OpenCL 1.2" or "OpenCL 1.2 CUDA". */
int profile_read_version(struct device_spec *spec, struct document *document,
                         const yaml_node_t *node);
int profile_read_cuda(struct cuda_spec *spec, struct document *document, const yaml_node_t *node);

uint64_t device_max_alloc(const struct device_spec *spec);
