#include "tracker/reach/heap.h"

#include "tracker/reach/images.h"
#include "tracker/reach/pages.h"
#include "tracker/reach/scanner.h"

#include <stdlib.h>

/* A chunk starts with the size of the one before, if that is free, and then its own size. */
#define GRAIN (2 * WORD)
#define SMALLEST_CHUNK (2 * GRAIN)
#define LARGEST_CACHED 1040
enum { PREVIOUS_IN_USE = 1, IS_MAPPED = 2, SIZE_FLAGS = 7 };

/* A thread's heap starts with its arena's address, the heap before, and its size. */
#define THREAD_HEAP_SIZE ((uintptr_t)64 << 20)
#define LARGEST_HEAP_HEADER 64
#define LARGEST_ARENA 4096

/* In an arena, the fastbins' heads come just before the address of the top chunk. */
#define FASTBIN_COUNT 10
#define ARENA_TOP (GRAIN + FASTBIN_COUNT * WORD)

/* The heap of a program that is not position-independent lies where ordinary numbers and short
 * texts point. There a pointer must be aligned, and near the start of its block. */
#define LOW_ADDRESSES ((uintptr_t)1 << 32)
#define LOW_REACH 256

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__libc_malloc(size_t size);
void __libc_free(void *block);
__attribute__((weak)) void __asan_init(void);
__attribute__((weak)) void __tsan_init(void);
__attribute__((weak)) int __sanitizer_get_ownership(const volatile void *block);
__attribute__((weak)) size_t __sanitizer_get_allocated_size(const volatile void *block);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* A heap of many chunks, or one chunk with a mapping to itself. */
struct area {
    struct span span;
    size_t first_word; /* in `bitmap` */
    uintptr_t top, arena;
    bool is_one_chunk, is_taken;
};

struct span heap_bounds;

/* A bit for each grain, set if it is in a block. A chunk's header parts one run from the next. */
static struct vector bitmap;
static struct vector areas;
static size_t last_area, chunk_count;
static uintptr_t tcache_key;
/* Inverted, or LeakSanitizer would take it for a reference to the next block at that address. */
static uintptr_t sample_block;

void heap_prepare(void)
{
    void *sample = malloc(1);

    sample_block = ~(uintptr_t)sample;
    free(sample);
    /* A chunk in a thread's cache looks used but for this key. The first call may fill the cache,
     * and the second makes room. */
    void *first = __libc_malloc(GRAIN), *second = __libc_malloc(GRAIN);
    if (second) {
        ((volatile any_word *)second)[1] = 0;
        __libc_free(second);
        tcache_key = word_at((uintptr_t)second + WORD);
    }
    __libc_free(first);
}

bool heap_takes_locks(void)
{
    return (__asan_init || __tsan_init) && __sanitizer_get_ownership &&
           __sanitizer_get_allocated_size;
}

static size_t chunk_size(uintptr_t chunk)
{
    return word_at(chunk + WORD) & ~(uintptr_t)SIZE_FLAGS;
}

/* Flips the bits from `first` up to `end`. */
static void flip_bits(uint64_t *bits, size_t first, size_t end)
{
    uint64_t mask = UINT64_MAX << first % 64;
    size_t at = first / 64;

    for (; at < end / 64; mask = UINT64_MAX)
        bits[at++] ^= mask;
    bits[at] ^= mask & ~(UINT64_MAX << end % 64);
}

/* Marks the blocks in use, as far as the chunks make sense. Returns the last chunk. */
static uintptr_t walk(struct span span, uint64_t *bits)
{
    size_t count = 0;

    for (uintptr_t chunk = span.start;;) {
        size_t size = chunk_size(chunk);
        if (size < SMALLEST_CHUNK || size % GRAIN || size > span.end - chunk - GRAIN) {
            chunk_count = (areas.count ? chunk_count : 0) + count;
            return chunk;
        }
        __builtin_prefetch((const char *)chunk + 1024);
        if (word_at(chunk + size + WORD) & PREVIOUS_IN_USE &&
            (!tcache_key || size > LARGEST_CACHED || word_at(chunk + GRAIN + WORD) != tcache_key))
            flip_bits(bits, (chunk - span.start) / GRAIN + 1, (chunk + size - span.start) / GRAIN);
        chunk += size;
        count++;
    }
}

static void add_heap(struct span span, uintptr_t arena)
{
    size_t first_word = bitmap.count;
    uintptr_t top =
        walk(span, vector_add(&bitmap, (span.end - span.start) / GRAIN / 64 + 2, sizeof(uint64_t)));

    *VECTOR_ADD(areas, struct area) =
        (struct area){.span = span, .first_word = first_word, .top = top, .arena = arena};
}

void heap_claim_break(struct span mapping)
{
    add_heap(mapping, 0);
}

/* Whether this is the end of an arena, whose size varies between versions. Its last two members are
 * the memory that it has and the most that it has had, and a word of padding may follow. */
static bool follows_arena(uintptr_t chunk)
{
    uintptr_t last = chunk - (word_at(chunk - WORD) ? WORD : GRAIN);
    uintptr_t most = word_at(last), now = word_at(last - WORD);

    return now && most >= now && !((now | most) & (page_size - 1)) && !word_at(chunk) &&
           word_at(chunk + WORD) & PREVIOUS_IN_USE;
}

/* An arena lies in its first heap, between the header and the chunks. */
static bool add_thread_heap(struct span heap, uintptr_t arena)
{
    uintptr_t chunk = heap.start + arena % THREAD_HEAP_SIZE;

    for (; span_has(heap, arena) && !follows_arena(chunk); chunk += GRAIN)
        if (chunk + SMALLEST_CHUNK > heap.start + LARGEST_ARENA)
            return false;
    add_heap((struct span){chunk, heap.end}, arena);
    return true;
}

size_t heap_claim(struct span rest)
{
    uintptr_t first = word_at(rest.start), second = word_at(rest.start + WORD);
    size_t size = second - IS_MAPPED;

    if (!first && size && !(size & (page_size - 1)) && size <= rest.end - rest.start) {
        *VECTOR_ADD(areas, struct area) =
            (struct area){.span = {rest.start + GRAIN, rest.start + size}, .is_one_chunk = true};
        return size;
    }
    if (rest.start % THREAD_HEAP_SIZE || !first || first % THREAD_HEAP_SIZE > LARGEST_HEAP_HEADER ||
        first % GRAIN || second % THREAD_HEAP_SIZE)
        return 0;
    size = word_at(rest.start + GRAIN);
    return size && !(size & (page_size - 1)) && size <= THREAD_HEAP_SIZE &&
                   add_thread_heap((struct span){rest.start, rest.start + size}, first)
               ? size
               : 0;
}

static struct area *area_at(uintptr_t address)
{
    struct area *all = areas.items;

    if (last_area < areas.count && span_has(all[last_area].span, address))
        return &all[last_area];
    size_t rank = vector_rank(&areas, sizeof *all, address);
    if (!rank || address >= all[rank - 1].span.end)
        return NULL;
    last_area = rank - 1;
    return &all[last_area];
}

static bool find_in_heap(const struct area *area, uintptr_t address, bool take, struct span *block)
{
    uint64_t *bits = VECTOR_AT(bitmap, uint64_t, area->first_word);
    size_t bit = (address - area->span.start) / GRAIN, below = bit / 64, above = below;

    if (!(bits[below] >> bit % 64 & 1))
        return false;
    uint64_t gaps = ~bits[below] & ~(UINT64_MAX << bit % 64);
    while (!gaps)
        gaps = ~bits[--below];
    size_t first = below * 64 + 64 - (size_t)__builtin_clzll(gaps);
    for (gaps = ~bits[above] & UINT64_MAX << bit % 64; !gaps;)
        gaps = ~bits[++above];
    size_t end = above * 64 + (size_t)__builtin_ctzll(gaps);
    if (address < LOW_ADDRESSES && (address % WORD || (bit - first) * GRAIN > LOW_REACH))
        return false;
    if (take)
        flip_bits(bits, first, end);
    /* A block in use also has the first word of the next header. */
    *block = (struct span){area->span.start + first * GRAIN, area->span.start + end * GRAIN + WORD};
    return true;
}

/* A sanitizer knows a block only by its start. */
static bool ask_sanitizer(uintptr_t address, bool take, struct span *block)
{
    size_t rank = vector_rank(&anonymous_mappings, sizeof(struct anonymous_mapping), address);

    if (address % WORD || !rank ||
        address >= VECTOR_AT(anonymous_mappings, struct anonymous_mapping, rank - 1)->span.end ||
        !__sanitizer_get_ownership((void *)address))
        return false;
    uintptr_t *is_taken = scratch_mark(address + 1); /* apart from the search's own marks */
    if (*is_taken)
        return false;
    *is_taken = take;
    *block = (struct span){address, address + __sanitizer_get_allocated_size((void *)address)};
    return true;
}

bool heap_find(uintptr_t address, bool take, struct span *block)
{
    struct area *area = area_at(address);

    if (!area)
        return heap_takes_locks() && ask_sanitizer(address, take, block);
    if (!area->is_one_chunk)
        return find_in_heap(area, address, take, block);
    if (area->is_taken)
        return false;
    area->is_taken = take;
    *block = area->span;
    return true;
}

static bool is_chunk(uintptr_t chunk, size_t size)
{
    return chunk % GRAIN == 0 && area_at(chunk) && chunk_size(chunk) == size;
}

/* These chunks look used too. From glibc 2.32 on, a link is mixed with its own address. */
static void exclude_fastbins(uintptr_t top_member)
{
    for (size_t bin = 0; bin < FASTBIN_COUNT; bin++) {
        size_t size = SMALLEST_CHUNK + bin * GRAIN;
        uintptr_t chunk = word_at(top_member - (FASTBIN_COUNT - bin) * WORD);
        /* A double free makes a cycle. */
        for (size_t left = bitmap.count * 64; left && is_chunk(chunk, size); left--) {
            uintptr_t link = word_at(chunk + GRAIN), unmixed = link ^ (chunk + GRAIN) >> 12;
            heap_exclude(chunk + GRAIN);
            chunk = is_chunk(unmixed, size) ? unmixed : link;
        }
    }
}

/* The main arena has no symbol, but libc's data has the top chunk's address nowhere else. */
static void exclude_main_fastbins(uintptr_t top)
{
    FOR_EACH_ITEM (const struct loaded_image, image, images) {
        for (size_t i = 0; image->is_libc && i < image->info.dlpi_phnum; i++) {
            if (!image_segment_is_data(image, i))
                continue;
            struct span data = image_segment(image, i);
            data.end = data.start + image->info.dlpi_phdr[i].p_filesz;
            for (uintptr_t at = round_up(data.start + ARENA_TOP, WORD); at < data.end; at += WORD)
                if (word_at(at) == top)
                    exclude_fastbins(at);
        }
    }
}

void heap_finish(void)
{
    heap_bounds = (struct span){0};
    if (areas.count)
        heap_bounds = (struct span){VECTOR_AT(areas, struct area, 0)->span.start,
                                    VECTOR_AT(areas, struct area, areas.count - 1)->span.end};
    if (heap_takes_locks())
        heap_bounds = (struct span){page_size, UINTPTR_MAX >> 8};
    FOR_EACH_ITEM (const struct area, area, areas) {
        if (area->arena && area->arena / THREAD_HEAP_SIZE == area->span.start / THREAD_HEAP_SIZE)
            exclude_fastbins(area->arena + ARENA_TOP);
        else if (!area->arena && !area->is_one_chunk)
            exclude_main_fastbins(area->top);
    }
}

size_t heap_chunk_count(void)
{
    return heap_takes_locks() ? 0 : chunk_count;
}

bool heap_area(size_t index, struct span *span)
{
    if (index < areas.count)
        *span = VECTOR_AT(areas, struct area, index)->span;
    return index < areas.count;
}

bool heap_holds_word(uintptr_t address)
{
    const struct area *area = area_at(address);

    if (!area || area->is_one_chunk)
        return area && !area->is_taken;
    const uint64_t *bits = VECTOR_AT(bitmap, uint64_t, area->first_word);
    size_t bit = (address - area->span.start) / GRAIN, before = bit - (bit && address % GRAIN == 0);
    return bits[bit / 64] >> bit % 64 & 1 || bits[before / 64] >> before % 64 & 1;
}

bool heap_has(uintptr_t address)
{
    return area_at(address) || area_at(address + GRAIN);
}

bool heap_is_known(void)
{
    const struct area *area = area_at(~sample_block);

    /* Another allocator may use brk too. Only glibc's chunks lead to the end. */
    return heap_takes_locks() ||
           (area && area->span.end - area->top - chunk_size(area->top) < page_size);
}
