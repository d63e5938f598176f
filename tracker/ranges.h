/* Address ranges that don't overlap, found by any address inside. The owner does the locking. */
#pragma once

#include "common/util/base.h"

/* Embedded in its owner. */
struct range {
    uintptr_t start;
    size_t size;
};

/* A zeroed struct is empty. */
struct ranges {
    void *root;
};

/* False if the range overlaps another, or memory runs out. */
bool ranges_add(struct ranges *ranges, struct range *range);
void ranges_remove(struct ranges *ranges, const struct range *range);

/* A range that overlaps these bytes, or NULL. */
struct range *ranges_find(const struct ranges *ranges, uintptr_t start, size_t size);
