#include "runner/sweep/stacks.h"

#include "common/util/map.h"

#include <inttypes.h>

struct hash_text stacks_hash_text(uint64_t hash)
{
    struct hash_text result;

    snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}

uint64_t stacks_hash_frame(uint64_t hash, const json_t *frame)
{
    static const struct member texts[] = {MEMBER(function), MEMBER(file), MEMBER(module),
                                          MEMBER(offset)};

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = hash_bytes(hash, get_text(frame, texts[i]), strlen(get_text(frame, texts[i])) + 1);
    return hash_mix(hash, get_number(frame, MEMBER(line)));
}

uint64_t stacks_hash(uint64_t hash, json_t *stack, size_t depth)
{
    for (size_t i = 0; i < min_u64(depth, json_array_size(stack)); i++)
        hash = stacks_hash_frame(hash, json_array_get(stack, i));
    return hash;
}

static bool are_same(const json_t *a, const json_t *b)
{
    return a && b && (a == b || stacks_hash_frame(0, a) == stacks_hash_frame(0, b));
}

size_t stacks_inner_match(const json_t *a, const json_t *b)
{
    size_t count = 0;

    while (are_same(json_array_get(a, count), json_array_get(b, count)))
        count++;
    return count;
}

size_t stacks_outer_match(const json_t *a, const json_t *b)
{
    size_t count = 0;

    while (are_same(stacks_outer_frame(a, count), stacks_outer_frame(b, count)))
        count++;
    return count;
}

json_t *stacks_outer_frame(const json_t *stack, size_t index)
{
    size_t depth = json_array_size(stack);
    return index < depth ? json_array_get(stack, depth - 1 - index) : NULL;
}
