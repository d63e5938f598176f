/* The live objects, by the values that refer to them: a handle, or a pointer into the memory. For
 * the scanner. */
#pragma once

#include "tracker/object.h"
#include "tracker/reach/scratch.h"

#define TARGET_FILTER_SIZE ((size_t)1 << 18)
#define TARGET_FILTER_SHIFT 18

struct target_range {
    struct span span;
    struct object *object;
    size_t wider; /* the rank of the nearest earlier range that ends later, or 0 */
};

/* In order of their starts. They may overlap. */
extern struct vector target_ranges __attribute__((visibility("hidden")));
extern const bool *target_filter __attribute__((visibility("hidden")));

/* Also takes the driver's memory out of the heap. */
void targets_index(void);

/* False for most words that refer to no object. */
static inline bool targets_may_have(uintptr_t word)
{
    return target_filter[(word >> TARGET_FILTER_SHIFT) % TARGET_FILTER_SIZE];
}

/* Where a word was found, which says how far it can be trusted to point into an object's memory and
 * not at its start. */
enum word_place { IN_ROOT, IN_SMALL_BLOCK, IN_LARGE_BLOCK };

void targets_visit(uintptr_t word, enum word_place place, void (*visit)(struct object *object));

bool targets_have_range(uintptr_t address);

void targets_describe(const struct object *object, struct object_access *access);
