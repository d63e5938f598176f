#include "tracker/reach/scratch.h"

#include "common/util/map.h"
#include "tracker/reach/scanner.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SMALLEST ((size_t)64 << 10)
#define LARGEST_ITEM 64

struct mark {
    uintptr_t key, value;
};

static struct vector *vectors;
static struct vector tables[2], *marks = tables; /* the other is for growing */
static size_t mark_count;

/* By system call, since a sanitizer's mmap may wait for a thread that is stopped. */
void vector_grow(struct vector *vector, size_t bytes)
{
    bytes = round_up(max_u64(bytes, 2 * vector->bytes), SMALLEST);
    long items = vector->items
                     ? syscall(SYS_mremap, vector->items, vector->bytes, bytes, MREMAP_MAYMOVE)
                     : syscall(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);

    if (items == -1)
        scanner_give_up();
    if (!vector->items) {
        vector->next = vectors;
        vectors = vector;
    }
    vector->items = (void *)items;
    vector->bytes = bytes;
}

static uintptr_t start_of(const char *item)
{
    return ((const struct span *)(const void *)item)->start;
}

static void swap(char *a, char *b, size_t size)
{
    char spare[LARGEST_ITEM];

    memcpy(spare, a, size);
    memcpy(a, b, size);
    memcpy(b, spare, size);
}

static void sift_down(char *items, size_t size, size_t at, size_t count)
{
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count &&
            start_of(items + child * size) < start_of(items + (child + 1) * size))
            child++;
        if (start_of(items + at * size) >= start_of(items + child * size))
            break;
        swap(items + at * size, items + child * size, size);
    }
}

/* Heapsort, since qsort calls malloc. */
void vector_sort(struct vector *vector, size_t item_size)
{
    char *items = vector->items;
    size_t sorted = 1;

    while (sorted < vector->count &&
           start_of(items + (sorted - 1) * item_size) <= start_of(items + sorted * item_size))
        sorted++;
    if (sorted >= vector->count)
        return;
    for (size_t at = vector->count / 2; at--;)
        sift_down(items, item_size, at, vector->count);
    for (size_t count = vector->count; --count;) {
        swap(items, items + count * item_size, item_size);
        sift_down(items, item_size, 0, count);
    }
}

static struct mark *find_mark(uintptr_t key)
{
    struct mark *all = marks->items;
    size_t at = hash_mix(0, key) & (marks->count - 1);

    while (all[at].key && all[at].key != key)
        at = (at + 1) & (marks->count - 1);
    return &all[at];
}

static void grow_marks(void)
{
    struct vector *old = marks;

    marks = &tables[old == tables];
    if (marks->count)
        memset(marks->items, 0, marks->count * sizeof(struct mark));
    marks->count = 0;
    vector_add(marks, max_u64(2 * old->count, SMALLEST / sizeof(struct mark)), sizeof(struct mark));
    FOR_EACH_ITEM (struct mark, mark, *old)
        if (mark->key)
            *find_mark(mark->key) = *mark;
}

uintptr_t *scratch_mark(uintptr_t key)
{
    if (2 * mark_count >= marks->count)
        grow_marks();
    struct mark *mark = find_mark(key);
    mark_count += !mark->key;
    mark->key = key;
    return &mark->value;
}

void scratch_release(void)
{
    while (vectors) {
        struct vector *vector = vectors;
        vectors = vector->next;
        syscall(SYS_munmap, vector->items, vector->bytes);
        *vector = (struct vector){0};
    }
    mark_count = 0;
}
