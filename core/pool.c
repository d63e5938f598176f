#include "core/pool.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CHUNK_SLOTS ((size_t)64)

static char *take_fresh(struct pool *pool)
{
    size_t count = pool->chunk_count;

    if (!count || pool->last_chunk_used == pool->chunks[count - 1].size) {
        size_t size = (FIRST_CHUNK_SLOTS << count) * pool->slot_size;
        /* From the heap, so that LeakSanitizer sees what the handles point to. */
        char *start = count < MAX_POOL_CHUNKS ? calloc(1, size) : NULL;
        if (!start)
            return NULL;
        pool->chunks[count].start = start;
        pool->chunks[count].size = size;
        pool->last_chunk_used = 0;
        __atomic_store_n(&pool->chunk_count, ++count, __ATOMIC_RELEASE);
    }
    pool->last_chunk_used += pool->slot_size;
    return pool->chunks[count - 1].start + pool->last_chunk_used - pool->slot_size;
}

void *pool_take(struct pool *pool)
{
    if (pool->freed <= QUARANTINE)
        return take_fresh(pool);
    char *slot = (char *)pool->oldest - pool->link_offset;
    pool->oldest = pool->oldest->next;
    pool->freed--;
    __builtin_prefetch(pool->oldest);
    return memset(slot, 0, pool->slot_size);
}

void pool_give(struct pool *pool, void *slot)
{
    struct pool_link *link = (void *)((char *)slot + pool->link_offset);

    link->next = NULL;
    *(pool->freed++ ? &pool->newest->next : &pool->oldest) = link;
    pool->newest = link;
}
