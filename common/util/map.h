/* A hash table from 64-bit keys to 64-bit values, and the hashing to make keys. A zeroed struct is
 * an empty map. Neither a key nor a value may be 0. The owner does the locking. */
#pragma once

#include "common/util/base.h"

struct map_slot {
    uint64_t key, value;
};

struct map {
    struct map_slot *slots;
    size_t capacity, count;
};

#define HASH_SPREAD UINT64_C(0x9e3779b97f4a7c15)

/* Never 0. Callers treat equal hashes as equal contents: 64 bits make a collision negligible. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * HASH_SPREAD + UINT64_C(0x2545f4914f6cdd1d);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    hash ^= hash >> 32;
    return hash ? hash : 1;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* 0 if the key is absent. Keys must be well mixed. */
static inline uint64_t map_get(const struct map *map, uint64_t key)
{
    if (!map->capacity)
        return 0;
    size_t at = key & (map->capacity - 1);
    while (map->slots[at].key && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return map->slots[at].value;
}

/* False when memory runs out. */
bool map_put(struct map *map, uint64_t key, uint64_t value);
void map_clear(struct map *map);
