/* Growing arrays. The owner does the locking. */
#pragma once

#include "common/util/base.h"

#include <stdlib.h>
#include <string.h>

/* Makes room for `needed` items in the array whose pointer is at `array`. False, with the array
 * unchanged, when memory runs out. */
static inline bool array_reserve(void *array, size_t *room, size_t needed, size_t item_size)
{
    typedef void *__attribute__((may_alias)) any_pointer;
    void *items = *(any_pointer *)array;
    if (items && needed <= *room)
        return true;
    size_t larger = max_u64(max_u64(needed, 1), *room * 2);
    items = reallocarray(items, larger, item_size);
    if (!items)
        return false;
    *(any_pointer *)array = items;
    *room = larger;
    return true;
}
