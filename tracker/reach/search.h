/* Follows every word that may be a pointer, breadth first, from the roots that it is given to the
 * objects that are wanted. For the scanner. */
#pragma once

#include "tracker/object.h"
#include "tracker/reach/scratch.h"

/* A root: a keeper_type, and a place that says which. */
typedef uint64_t origin;

#define ORIGIN_TYPE_SHIFT 60
#define ORIGIN(type, place) ((uint64_t)(type) << ORIGIN_TYPE_SHIFT | (place))
#define ORIGIN_TYPE(origin) ((enum keeper_type)((origin) >> ORIGIN_TYPE_SHIFT))
#define ORIGIN_PLACE(origin) ((origin) & ((UINT64_C(1) << ORIGIN_TYPE_SHIFT) - 1))

struct sighting {
    struct object_entry *entry;
    origin from;
};

extern struct vector sightings __attribute__((visibility("hidden")));

/* `wanted` is the number of entries that are REACH_WANTED. */
void search_start(size_t wanted);
bool search_is_done(void);

/* The place of each word's origin is as far from that of `first` as the word is from the start. */
void search_add_span(struct span span, origin first);
void search_add_word(uintptr_t word, origin from);

/* Scans what has been added; and the same until nothing is left. */
void search_step(void);
void search_run(void);

/* Searches from a word that may turn out to be a leftover, so that other roots can still find what
 * it leads to. */
void search_tentatively(uintptr_t word, origin from);
