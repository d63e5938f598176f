/* The memo is a trie: the first slot and the return addresses read so far say where the next one
 * lies, or which stack this is. Each step there waits for the one before, so the paths that were
 * taken last are also kept flat, where the processor can check all steps at once. */
#include "tracker/stack_memo.h"

#define TRIE_LIMIT (1 << 19)
#define PATH_BITS 6

/* A value of the trie is the address of a slot, or a stack with these bits. */
enum { IS_STACK = 1, IS_UNLOADABLE = 2, ID_SHIFT = 2 };

struct path {
    struct known_stack stack;
    size_t depth;
    struct step steps[MOST_WALKED];
};

static struct map trie;
static struct path paths[1 << PATH_BITS];

__attribute__((no_sanitize("address", "thread"))) static uintptr_t read_slot(const uintptr_t *slot)
{
    return *slot;
}

/* In order, since a slot is known to lie on this stack only while all before it have matched. */
static bool still_holds(const struct step *steps, size_t depth)
{
    for (size_t i = 0; i < depth; i++)
        if (read_slot(steps[i].slot) != steps[i].address)
            return false;
    return true;
}

void memo_learn(const struct step *steps, size_t depth, struct known_stack stack)
{
    uint64_t result =
        (uint64_t)stack.id << ID_SHIFT | IS_STACK | (stack.unloadable ? IS_UNLOADABLE : 0);

    if (!still_holds(steps, depth))
        return;
    if (trie.count > TRIE_LIMIT)
        memo_clear();
    uint64_t key = hash_mix(0, (uintptr_t)steps->slot);
    for (size_t i = 0; i < depth; i++) {
        key = hash_mix(key, steps[i].address);
        if (!map_put(&trie, key, i + 1 < depth ? (uintptr_t)steps[i + 1].slot : result))
            return;
    }
}

__attribute__((noinline)) static void follow_trie(struct path *path, const uintptr_t *first_slot)
{
    uint64_t next = (uintptr_t)first_slot, key = hash_mix(0, next);

    for (path->depth = 0; next && !(next & IS_STACK) && path->depth < MOST_WALKED; path->depth++) {
        const uintptr_t *slot = (const uintptr_t *)next;
        path->steps[path->depth] = (struct step){slot, read_slot(slot)};
        key = hash_mix(key, path->steps[path->depth].address);
        next = map_get(&trie, key);
    }
    path->stack = next & IS_STACK
                      ? (struct known_stack){(cell_id)(next >> ID_SHIFT), next & IS_UNLOADABLE}
                      : (struct known_stack){0};
}

struct known_stack memo_recall(const uintptr_t *first_slot)
{
    uint64_t spread = ((uintptr_t)first_slot + read_slot(first_slot)) * HASH_SPREAD;
    struct path *path = &paths[spread >> (64 - PATH_BITS)];

    if (!path->stack.id || path->steps->slot != first_slot ||
        !still_holds(path->steps, path->depth))
        follow_trie(path, first_slot);
    return path->stack;
}

void memo_clear(void)
{
    for (size_t i = 0; trie.count && i < COUNT_OF(paths); i++)
        paths[i].stack.id = 0;
    map_clear(&trie);
}
