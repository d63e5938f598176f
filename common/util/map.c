#include "common/util/map.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CAPACITY 64

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    hash = hash_mix(hash, size);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, min_u64(sizeof word, size - at));
        hash = hash_mix(hash, word);
    }
    return hash;
}

static void place(struct map *map, struct map_slot slot)
{
    size_t at = slot.key & (map->capacity - 1);

    while (map->slots[at].key && map->slots[at].key != slot.key)
        at = (at + 1) & (map->capacity - 1);
    map->count += !map->slots[at].key;
    map->slots[at] = slot;
}

bool map_put(struct map *map, uint64_t key, uint64_t value)
{
    if (map->count >= map->capacity / 2) {
        struct map larger = {.capacity = max_u64(FIRST_CAPACITY, map->capacity * 2)};
        larger.slots = calloc(larger.capacity, sizeof *larger.slots);
        if (!larger.slots)
            return false;
        for (size_t i = 0; i < map->capacity; i++)
            if (map->slots[i].key)
                place(&larger, map->slots[i]);
        free(map->slots);
        *map = larger;
    }
    place(map, (struct map_slot){key, value});
    return true;
}

void map_clear(struct map *map)
{
    free(map->slots);
    *map = (struct map){0};
}
