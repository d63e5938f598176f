/* Finds the first of many suppression patterns that matches a name, without trying them all. */
#pragma once

#include "common/util/map.h"

/* A zeroed struct is empty. */
struct patterns {
    struct pattern *items;
    size_t count, room;
    struct map buckets; /* a piece of text to the last pattern that was filed under it */
    struct map answers;
};

/* Keeps `pattern`, which must last. Add all before the first search. */
void patterns_add(struct patterns *patterns, const char *pattern);

/* The index of the first pattern that matches, or SIZE_MAX. */
size_t patterns_find(struct patterns *patterns, const char *name);
