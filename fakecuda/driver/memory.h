/* Device memory that is allocated at once, and what a card charges for it. */
#pragma once

#include "fakecuda/driver/region.h"

enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2, ATTACH_SINGLE = 4 };

#define FREEABLE_KINDS \
    (KIND_BIT(KIND_CUDA_MEMORY) | KIND_BIT(KIND_CUDA_MANAGED) | KIND_BIT(KIND_CUDA_POOL_MEMORY))

/* Takes memory from the device, from its pools' spare memory if need be. */
bool memory_take(struct device *device, enum kind kind, uint64_t bytes);

/* Waits for the work of its context, as a real free does, and releases it. */
int memory_free(address start, uint64_t kinds);
