/* Memory for the reachability check, which must leave the heap as it is. Only the scanner adds to
 * it, and it gives up if there is none. */
#pragma once

#include "common/util/base.h"

/* A zeroed struct is empty. It must be static, since scratch_release finds it again. */
struct vector {
    void *items;
    size_t count, bytes;
    struct vector *next;
};

void vector_grow(struct vector *vector, size_t bytes);

/* Returns the first of the added items, which are zeroes unless they were in use before. Earlier
 * items may move. */
static inline void *vector_add(struct vector *vector, size_t count, size_t item_size)
{
    if ((vector->count + count) * item_size > vector->bytes)
        vector_grow(vector, (vector->count + count) * item_size);
    vector->count += count;
    return (char *)vector->items + (vector->count - count) * item_size;
}

#define VECTOR_ADD(vector, type) ((type *)vector_add(&(vector), 1, sizeof(type)))
#define VECTOR_AT(vector, type, index) ((type *)(vector).items + (index))
#define FOR_EACH_ITEM(type, item, vector) \
    for (__typeof__(type) *item = (vector).items; item != VECTOR_AT(vector, type, (vector).count); \
         (item)++)

/* The addresses from `start` up to `end`. */
struct span {
    uintptr_t start, end;
};

static inline bool span_has(struct span span, uintptr_t address)
{
    return address - span.start < span.end - span.start;
}

/* These two are for items that begin with a span. */
void vector_sort(struct vector *vector, size_t item_size);

/* How many of the sorted items start at or below `address`. */
static inline size_t vector_rank(const struct vector *vector, size_t item_size, uintptr_t address)
{
    size_t low = 0;

    for (size_t high = vector->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (*(const uintptr_t *)(const void *)((char *)vector->items + middle * item_size) <=
            address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The number that is kept for a key, at first 0. The pointer is good until the next call. */
uintptr_t *scratch_mark(uintptr_t key);

/* Empties every vector, and forgets the marks. */
void scratch_release(void);
