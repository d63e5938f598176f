#include "tracker/ranges.h"

#include <search.h>

static int compare(const void *left, const void *right)
{
    const struct range *a = left, *b = right;

    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

bool ranges_add(struct ranges *ranges, struct range *range)
{
    struct range **found = tsearch(range, &ranges->root, compare);
    return found && *found == range;
}

void ranges_remove(struct ranges *ranges, const struct range *range)
{
    tdelete(range, &ranges->root, compare);
}

struct range *ranges_find(const struct ranges *ranges, uintptr_t start, size_t size)
{
    struct range **found = tfind(&(struct range){start, size}, &ranges->root, compare);
    return found ? *found : NULL;
}
