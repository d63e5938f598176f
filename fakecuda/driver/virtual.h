/* Virtual memory management: address ranges, physical memory, and the mappings that hold both. */
#pragma once

#include "fakecuda/driver/region.h"

struct physical {
    struct object object;
    struct device *device;
    struct physical_properties properties;
    char *storage; /* NULL until first use */
    uint64_t cost;
};

/* The reserved range around an address, or NULL. */
const struct range *virtual_reservation_at(address inside);
struct object *virtual_reservation_object(address inside);
