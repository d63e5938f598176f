/* The structs that only the runtime has. Where CUDA 13 adds reserved words, they are left out. */
#pragma once

#include "api/cuda_driver_types.h"

enum {
    COPY_HOST_TO_HOST,
    COPY_HOST_TO_DEVICE,
    COPY_DEVICE_TO_HOST,
    COPY_DEVICE_TO_DEVICE,
    COPY_DEFAULT
};

struct pointer_attributes {
    int type, ordinal;
    address device, host;
};

struct function_attributes {
    size_t shared, constant, local;
    int max_threads, registers, ptx_version, binary_version, cache_mode, max_dynamic_shared,
        carveout;
    int cluster[6];
};

/* A position or a size. In an array, `x` is in elements. */
struct extent {
    size_t x, y, z;
};

struct pitched {
    address start;
    size_t pitch, width, height;
};

struct runtime_side {
    struct array *array;
    struct extent position;
    struct pitched memory;
};

struct runtime_copy {
    struct runtime_side from, to;
    struct extent size;
    int kind;
};

struct peer_copy {
    struct runtime_side from;
    int from_ordinal;
    struct runtime_side to;
    int to_ordinal;
    struct extent size;
};

enum { CHANNELS_SIGNED, CHANNELS_UNSIGNED, CHANNELS_FLOAT, CHANNELS_NONE };

struct channels {
    int bits[4], kind;
};

struct runtime_resource {
    int type;
    union {
        struct array *array;
        struct {
            address start;
            struct channels channels;
            size_t width, height, pitch;
        } memory;
    };
};

struct runtime_sampling {
    int address_modes[3], filter, normalises_reads, is_srgb;
    float border[4];
    int normalised;
    struct mipmap_sampling mipmap;
    int exact_trilinear, seamless;
};
