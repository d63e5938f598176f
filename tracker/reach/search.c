#include "tracker/reach/search.h"

#include "tracker/reach/heap.h"
#include "tracker/reach/images.h"
#include "tracker/reach/pages.h"
#include "tracker/reach/python.h"
#include "tracker/reach/scanner.h"
#include "tracker/reach/targets.h"

#define PREFETCH_DISTANCE 8
#define LARGEST_ADDRESS (UINTPTR_MAX >> 8)
/* Tentative searches may repeat each other's work. After this much they no longer do. */
#define TENTATIVE_BYTES ((size_t)32 << 20)
#define TENTATIVE_SIGHTINGS 100000
/* A large block is mostly numbers, and two of those can look like a pointer into device memory. */
#define LARGE_BLOCK ((size_t)16 << 10)
#define ALIGNMENT_IN_LARGE_BLOCK 16
#define LARGEST_OWN_MAPPING ((size_t)512 << 10)
#define FOR_GOOD UINTPTR_MAX

struct item {
    struct span span;
    origin from;
};

/* In `from`, of a span whose words each have an origin. */
#define IS_ROOT (UINT64_C(1) << (ORIGIN_TYPE_SHIFT - 1))

struct vector sightings;

static struct vector levels[2];
static struct {
    struct vector *current, *next;
    size_t position;  /* in `current` */
    uintptr_t cursor; /* how far that item is done; 0 at its start */
    origin from;
    uintptr_t round; /* of a tentative search, or FOR_GOOD */
    size_t rounds, tentative_bytes, wanted;
} search;

void search_start(size_t wanted)
{
    search = (__typeof__(search)){
        .current = &levels[0], .next = &levels[1], .round = FOR_GOOD, .wanted = wanted};
}

bool search_is_done(void)
{
    return !search.wanted;
}

static bool is_first_visit(uintptr_t key)
{
    uintptr_t *round = scratch_mark(key);

    if (*round == FOR_GOOD || *round == search.round)
        return false;
    *round = search.round;
    return true;
}

static void push(struct span span, origin from)
{
    *VECTOR_ADD(*search.next, struct item) = (struct item){span, from};
}

static void visit_object(struct object *object)
{
    struct object_entry *entry = object_entry(object);
    struct object_access access;

    if (!object->accounted || !is_first_visit((uintptr_t)object))
        return;
    if (entry && entry->reach == REACH_WANTED) {
        *VECTOR_ADD(sightings, struct sighting) = (struct sighting){entry, search.from};
        search.wanted -= search.round == FOR_GOOD;
    }
    targets_describe(object, &access);
    if (access.holds_pointers) {
        push((struct span){access.start, access.start + access.size}, search.from);
        search.tentative_bytes += search.round == FOR_GOOD ? 0 : access.size;
    }
    if (access.leads_to_address)
        targets_visit(access.leads_to_address, 1, visit_object);
    for (size_t i = 0; i < COUNT_OF(access.leads_to); i++)
        if (access.leads_to[i])
            visit_object(access.leads_to[i]);
}

static inline void visit_word(uintptr_t word, size_t least_alignment)
{
    struct span block;

    if (targets_may_have(word))
        targets_visit(word, least_alignment, visit_object);
    if (!span_has(heap_bounds, word) || !heap_find(word, search.round == FOR_GOOD, &block))
        return;
    if (search.round != FOR_GOOD) {
        search.tentative_bytes += block.end - block.start;
        if (!is_first_visit(block.start))
            return;
    }
    push(block, search.from);
}

/* Anonymous memory may be a collected heap or a stack, full of leftovers, and the kernel joins it
 * with its neighbours. So it counts only where the program keeps a small mapping's address and then
 * its size, as a JIT compiler does for its code's globals; or for one page from a global. */
static void visit_own_mapping(uintptr_t start, size_t size, bool is_in_root)
{
    if (!size || size & (page_size - 1) || size > LARGEST_OWN_MAPPING ||
        !pages_are_one_mapping((struct span){start, start + size}))
        size = is_in_root ? page_size : 0;
    struct span span = {start, start + size};
    if (size && pages_are_one_mapping(span) && !heap_has(start) && !images_find(start) &&
        !targets_have_range(start) &&
        (pages_next_touched(span) != start ||
         !python_pool_size((struct span){start, UINTPTR_MAX})) &&
        is_first_visit(start + 2 + (size > page_size)))
        push(span, search.from);
}

static inline bool may_be_pointer(uintptr_t word)
{
    return word - 0x10000 < LARGEST_ADDRESS;
}

static void scan(const struct item *item, struct span part)
{
    size_t least_alignment =
        item->span.end - item->span.start > LARGE_BLOCK && !(item->from & IS_ROOT)
            ? ALIGNMENT_IN_LARGE_BLOCK
            : 1;

    search.from = item->from;
    for (uintptr_t at = part.start; at + WORD <= part.end; at += WORD) {
        uintptr_t word = word_at(at);
        if (!may_be_pointer(word))
            continue;
        if (item->from & IS_ROOT)
            search.from = (item->from & ~IS_ROOT) + (at - item->span.start);
        visit_word(word, least_alignment);
        if (!(word & (page_size - 1)))
            visit_own_mapping(word, at + 2 * WORD <= part.end ? word_at(at + WORD) : 0,
                              item->from & IS_ROOT);
    }
}

static uintptr_t next_page(uintptr_t address)
{
    return (address | (page_size - 1)) + 1;
}

static void scan_item(const struct item *item)
{
    struct span rest = {search.cursor ? search.cursor : round_up(item->span.start, WORD),
                        item->span.end};

    while (rest.start < rest.end && search.wanted) {
        /* malloc has written on both sides of a small block. */
        if (item->span.end - item->span.start > page_size || item->from & IS_ROOT ||
            !(item->span.start & (page_size - 1)))
            rest.start = pages_next_touched(rest);
        search.cursor = next_page(rest.start); /* where to go on after a fault */
        scan(item, (struct span){rest.start, min_u64(search.cursor, rest.end)});
        rest.start = search.cursor;
    }
}

static void drain(void *unused)
{
    (void)unused;
    while (search.wanted && search.current->count + search.next->count) {
        const struct item *items = search.current->items;
        for (; search.position < search.current->count; search.position++, search.cursor = 0) {
            if (search.position + PREFETCH_DISTANCE < search.current->count)
                __builtin_prefetch((void *)items[search.position + PREFETCH_DISTANCE].span.start);
            scan_item(&items[search.position]);
        }
        struct vector *done = search.current;
        search.current = search.next;
        search.next = done;
        search.position = done->count = 0;
    }
}

void search_run(void)
{
    /* The program may have protected a page of its own. */
    while (search.next->count + search.current->count && !scanner_try(drain, NULL))
        if (!search.cursor)
            scanner_give_up();
}

void search_add_span(struct span span, origin first)
{
    push(span, first | IS_ROOT);
}

void search_add_word(uintptr_t word, origin from)
{
    search.from = from;
    if (may_be_pointer(word))
        visit_word(word, 1);
}

void search_tentatively(uintptr_t word, origin from)
{
    bool can_afford =
        search.tentative_bytes < TENTATIVE_BYTES && sightings.count < TENTATIVE_SIGHTINGS;

    search.round = can_afford ? ++search.rounds : FOR_GOOD;
    search_add_word(word, from);
    search_run();
}
