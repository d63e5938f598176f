#include "tracker/reach/search.h"

#include "tracker/reach/heap.h"
#include "tracker/reach/images.h"
#include "tracker/reach/pages.h"
#include "tracker/reach/python.h"
#include "tracker/reach/scanner.h"
#include "tracker/reach/targets.h"

#define PREFETCH_DISTANCE 16
#define LARGEST_ADDRESS (UINTPTR_MAX >> 8)
/* Tentative searches may repeat each other's work. After this much they no longer do. */
#define TENTATIVE_BYTES ((size_t)32 << 20)
#define TENTATIVE_SIGHTINGS 100000
#define LARGE_BLOCK ((size_t)16 << 10)
#define LARGEST_OWN_MAPPING ((size_t)512 << 10)
#define LARGEST_JIT_MAPPING ((size_t)16 << 20)
#define FOR_GOOD UINTPTR_MAX
#define IN_HEAP (FOR_GOOD - 1)
#define LONG_SEARCH 100000 /* blocks */
#define NEAR ((size_t)512)
#define DEEPEST_SHORTCUT 12
#define CHUNKS_WORTH_A_SURVEY 200000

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
    size_t in_heap; /* how many of the marks are IN_HEAP, if the heap was surveyed */
    bool skips_heap;
    uintptr_t last_block; /* inverted, as LeakSanitizer looks here too */
    size_t blocks, depth;
} search;

bool search_is_done(void)
{
    return !search.wanted;
}

static bool is_first_visit(uintptr_t key)
{
    uintptr_t *round = scratch_mark(key);

    if (*round == FOR_GOOD || *round == search.round)
        return false;
    if (*round == IN_HEAP && search.round == FOR_GOOD)
        search.skips_heap = !--search.in_heap;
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
        targets_visit(access.leads_to_address, IN_ROOT, visit_object);
    for (size_t i = 0; i < COUNT_OF(access.leads_to); i++)
        if (access.leads_to[i])
            visit_object(access.leads_to[i]);
}

static void scan(const struct item *item, struct span part);

/* In a long search, a small block beside the last one is in the cache already, and the queue would
 * cost more time and memory than the block itself. */
static void visit_block(struct span block)
{
    bool is_near = block.start - ~search.last_block + NEAR < 2 * NEAR;

    search.last_block = ~block.start;
    if (++search.blocks < LONG_SEARCH || !is_near || block.end - block.start > NEAR ||
        search.depth == DEEPEST_SHORTCUT) {
        push(block, search.from);
        return;
    }
    search.depth++;
    scan(&(struct item){block, search.from}, block);
    search.depth--;
}

static inline void visit_word(uintptr_t word, enum word_place place)
{
    struct span block;

    if (targets_may_have(word))
        targets_visit(word, place, visit_object);
    if (search.skips_heap || !span_has(heap_bounds, word) ||
        !heap_find(word, search.round == FOR_GOOD, &block))
        return;
    if (search.round != FOR_GOOD) {
        search.tentative_bytes += block.end - block.start;
        if (!is_first_visit(block.start))
            return;
    }
    visit_block(block);
}

/* Anonymous memory may be a collected heap or a stack, full of leftovers, and the kernel joins it
 * with its neighbours. So it counts only if it is small and `size`, the word after its address,
 * says where it ends; or for one page from a root. A JIT compiler keeps its code's globals like
 * that, and may have the code in the same mapping. */
static bool find_own_mapping(uintptr_t start, size_t size, bool is_in_root, struct span *result)
{
    struct span span = {start, start + size};

    if (!size || size & (page_size - 1) || size > LARGEST_JIT_MAPPING ||
        !(pages_have_generated_code(span) ||
          (size <= LARGEST_OWN_MAPPING && pages_are_one_mapping(span)))) {
        span.end = start + page_size;
        if (!is_in_root || !heap_is_known() || heap_takes_locks() || !pages_are_one_mapping(span))
            return false;
    }
    if (heap_has(start) || images_find(start) || targets_have_range(start) ||
        (pages_next_touched(span) == start && pages_are_one_mapping(span) &&
         python_pool_size((struct span){start, UINTPTR_MAX})))
        return false;
    *result = span;
    return true;
}

/* No block or object has such a key. */
static uintptr_t key_of_mapping(struct span span)
{
    return span.start + 2 + (span.end - span.start > page_size);
}

static inline bool may_be_pointer(uintptr_t word)
{
    return word - 0x10000 < LARGEST_ADDRESS;
}

static uintptr_t word_after(uintptr_t at, struct span part)
{
    return at + 2 * WORD <= part.end ? word_at(at + WORD) : 0;
}

static void scan(const struct item *item, struct span part)
{
    enum word_place place = item->from & IS_ROOT                              ? IN_ROOT
                            : item->span.end - item->span.start > LARGE_BLOCK ? IN_LARGE_BLOCK
                                                                              : IN_SMALL_BLOCK;

    search.from = item->from;
    for (uintptr_t at = part.start; at + WORD <= part.end; at += WORD) {
        uintptr_t word = word_at(at);
        if (!may_be_pointer(word))
            continue;
        if (item->from & IS_ROOT)
            search.from = (item->from & ~IS_ROOT) + (at - item->span.start);
        visit_word(word, place);
        struct span own;
        if (!(word & (page_size - 1)) &&
            find_own_mapping(word, word_after(at, part), item->from & IS_ROOT, &own) &&
            is_first_visit(key_of_mapping(own)))
            push(own, search.from);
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

    if (search.skips_heap && !(item->from & IS_ROOT) && heap_has(rest.start))
        return;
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

static void scan_level(void *unused)
{
    const struct item *items = search.current->items;

    (void)unused;
    for (; search.position < search.current->count; search.position++, search.cursor = 0) {
        if (search.position + PREFETCH_DISTANCE < search.current->count) {
            const struct span *ahead = &items[search.position + PREFETCH_DISTANCE].span;
            __builtin_prefetch((void *)ahead->start);
            __builtin_prefetch((void *)(ahead->end - WORD));
        }
        scan_item(&items[search.position]);
    }
}

static void begin_level(void)
{
    struct vector *done = search.current;

    search.current = search.next;
    search.next = done;
    search.position = done->count = 0;
}

static void scan_all_levels(void *unused)
{
    for (scan_level(unused); search.next->count; scan_level(unused))
        begin_level();
}

/* The program may have protected a page of its own. */
static void persist(void (*step)(void *))
{
    for (; !scanner_try(step, NULL); search.depth = 0)
        if (!search.cursor)
            scanner_give_up();
}

void search_step(void)
{
    begin_level();
    persist(scan_level);
}

void search_run(void)
{
    if (search.next->count)
        persist(scan_all_levels);
}

static void note_in_heap(uintptr_t key)
{
    uintptr_t *round = scratch_mark(key);

    search.in_heap += !*round;
    *round = IN_HEAP;
}

static void note_object_in_heap(struct object *object)
{
    note_in_heap((uintptr_t)object);
}

static void survey_page(struct span page)
{
    struct span own;

    for (uintptr_t at = page.start; at < page.end; at += WORD) {
        uintptr_t word = word_at(at);
        if (!may_be_pointer(word))
            continue;
        if (targets_may_have(word) && heap_holds_word(at))
            targets_visit(word, IN_SMALL_BLOCK, note_object_in_heap);
        if (!(word & (page_size - 1)) &&
            find_own_mapping(word, word_after(at, page), false, &own) && heap_holds_word(at))
            note_in_heap(key_of_mapping(own));
    }
}

static void survey_span(void *data)
{
    struct span *rest = data;

    while (rest->start < rest->end) {
        uintptr_t start = pages_next_touched(*rest);
        rest->start = next_page(start); /* where to go on after a fault */
        survey_page((struct span){start, min_u64(rest->start, rest->end)});
    }
}

/* To follow pointers costs a cache miss for each block, and to read them all in order far less.
 * That shows what the heap has to offer, and so when its pointers need no more following. */
static void survey_heap(void)
{
    struct span rest;

    for (size_t i = 0; heap_area(i, &rest); i++)
        while (!scanner_try(survey_span, &rest))
            continue;
    search.skips_heap = !search.in_heap;
}

void search_start(size_t wanted)
{
    search = (__typeof__(search)){
        .current = &levels[0], .next = &levels[1], .round = FOR_GOOD, .wanted = wanted};
    if (heap_chunk_count() > CHUNKS_WORTH_A_SURVEY)
        survey_heap();
}

void search_add_span(struct span span, origin first)
{
    push(span, first | IS_ROOT);
}

void search_add_word(uintptr_t word, origin from)
{
    search.from = from;
    if (may_be_pointer(word))
        visit_word(word, ORIGIN_TYPE(from) == KEEPER_PYTHON ? IN_SMALL_BLOCK : IN_ROOT);
}

void search_tentatively(uintptr_t word, origin from)
{
    bool can_afford =
        search.tentative_bytes < TENTATIVE_BYTES && sightings.count < TENTATIVE_SIGHTINGS;

    search.round = can_afford ? ++search.rounds : FOR_GOOD;
    search_add_word(word, from);
    search_run();
}
