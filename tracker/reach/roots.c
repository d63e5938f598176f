#include "tracker/reach/roots.h"

#include "tracker/reach/heap.h"
#include "tracker/reach/images.h"
#include "tracker/reach/pages.h"
#include "tracker/reach/python.h"
#include "tracker/reach/scanner.h"
#include "tracker/reach/targets.h"

/* glibc keeps a thread's keys in blocks of pairs: a sequence number and the value. The first block
 * lies in the thread's descriptor, just before the table of all blocks. */
#define KEYS_PER_BLOCK 32
#define KEY_BLOCKS 32
#define KEY_BLOCK_SIZE (2 * WORD * KEYS_PER_BLOCK)
#define DESCRIPTOR_SEARCHED 1536

struct vector frame_slots;

static void claim_pages(void *data)
{
    struct span *rest = data;

    while (rest->start < rest->end && (rest->start = pages_next_touched(*rest)) < rest->end) {
        size_t claimed = heap_claim(*rest);
        if (!claimed)
            claimed = python_claim(*rest);
        rest->start += claimed ? claimed : page_size;
    }
}

static void claim_break(void *span)
{
    heap_claim_break(*(struct span *)span);
}

/* glibc's table has the number of its entries before it, and -1 for a block that is not yet made.
 */
static uintptr_t tls_block(const struct thread *thread, const struct loaded_image *image)
{
    size_t id = image->info.dlpi_tls_modid;
    uintptr_t table = thread->pointer && id ? word_at(thread->pointer + TLS_TABLE_OFFSET) : 0;
    uintptr_t block = table && id <= word_at(table - 2 * WORD) ? word_at(table + id * 2 * WORD) : 0;

    return block == UINTPTR_MAX ? 0 : block;
}

static bool is_programs(const struct loaded_image *image)
{
    return image->owner == OWNER_PROGRAM || image->owner == OWNER_INTERPRETER;
}

static void exclude_foreign_tls(void *thread)
{
    FOR_EACH_ITEM (const struct loaded_image, image, images)
        if (!is_programs(image) && tls_block(thread, image))
            heap_exclude(tls_block(thread, image));
}

void roots_find_heaps(void)
{
    FOR_EACH_ITEM (const struct anonymous_mapping, mapping, anonymous_mappings) {
        struct span rest = mapping->span;
        if (mapping->is_break)
            scanner_try(claim_break, &rest);
        else if (rest.end - rest.start <= LARGEST_MAPPING)
            while (!scanner_try(claim_pages, &rest))
                rest.start += page_size;
    }
    heap_finish();
    FOR_EACH_ITEM (struct thread, thread, threads)
        scanner_try(exclude_foreign_tls, thread);
    /* Each library's global offset table points into the linker's list. */
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        heap_exclude((uintptr_t)map);
}

static void add_globals(enum image_owner owner)
{
    FOR_EACH_ITEM (const struct loaded_image, image, images)
        for (size_t i = 0; image->owner == owner && i < image->info.dlpi_phnum; i++)
            if (image_segment_is_data(image, i))
                search_add_span(image_segment(image, i),
                                ORIGIN(KEEPER_GLOBAL, image_segment(image, i).start));
}

/* Memory that the program has registered or mapped may be a global itself. */
static void add_registered_globals(void)
{
    FOR_EACH_ITEM (const struct target_range, range, target_ranges) {
        const struct loaded_image *image =
            range->object->kind == KIND_CUDA_REGISTERED ? images_find(range->span.start) : NULL;
        if (image)
            search_add_word(range->span.start, ORIGIN(KEEPER_GLOBAL, range->span.start));
    }
}

static void add_thread_locals(void *thread)
{
    const struct loaded_image *first = images.items;

    FOR_EACH_ITEM (const struct loaded_image, image, images) {
        uintptr_t block = is_programs(image) ? tls_block(thread, image) : 0;
        for (size_t i = 0; block && i < image->info.dlpi_phnum; i++)
            if (image->info.dlpi_phdr[i].p_type == PT_TLS)
                search_add_span(
                    (struct span){block, block + image->info.dlpi_phdr[i].p_memsz},
                    ORIGIN(KEEPER_THREAD_LOCAL, (uint64_t)(image - first) << TLS_OFFSET_BITS));
    }
}

static void add_key_block(uintptr_t block, pthread_key_t first)
{
    for (pthread_key_t key = first; block && key < first + KEYS_PER_BLOCK; key++) {
        uintptr_t value = word_at(block + (key - first) * 2 * WORD + WORD);
        /* A deleted key leaves its values, but can no longer be set. */
        if (value && pthread_setspecific(key, pthread_getspecific(key)) == 0)
            search_add_word(value, ORIGIN(KEEPER_THREAD_KEY, 0));
    }
}

static void add_thread_keys(void *data)
{
    const struct thread *thread = data;
    uintptr_t descriptor = (uintptr_t)pthread_self() + (thread->pointer - THREAD_POINTER);

    for (uintptr_t table = descriptor + KEY_BLOCK_SIZE;
         thread->pointer && table < descriptor + DESCRIPTOR_SEARCHED; table += WORD) {
        if (word_at(table) != table - KEY_BLOCK_SIZE)
            continue;
        for (pthread_key_t i = 0; i < KEY_BLOCKS; i++)
            add_key_block(word_at(table + i * WORD), i * KEYS_PER_BLOCK);
        break;
    }
}

static void add_python_word(uintptr_t word)
{
    search_add_word(word, ORIGIN(KEEPER_PYTHON, 0));
}

static void search_slot(struct frame_slot slot, uintptr_t word)
{
    size_t known = sightings.count;

    search_tentatively(word, ORIGIN(KEEPER_STACK, frame_slots.count));
    if (sightings.count > known)
        *VECTOR_ADD(frame_slots, struct frame_slot) = slot;
}

static void search_frame(const struct live_frame *frame)
{
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        search_slot((struct frame_slot){frame, 0, i}, frame->registers[i]);
    for (uintptr_t at = frame->span.start;
         (at = pages_next_touched((struct span){at, frame->span.end})) + WORD <= frame->span.end;
         at += WORD)
        search_slot((struct frame_slot){frame, at, 0}, word_at(at));
}

void roots_search(void)
{
    add_globals(OWNER_PROGRAM);
    add_registered_globals();
    FOR_EACH_ITEM (struct thread, thread, threads) {
        scanner_try(add_thread_locals, thread);
        scanner_try(add_thread_keys, thread);
    }
    /* In one search, since a long path most likely runs through a leftover, and would name the
     * wrong root. */
    search_step();
    if (!search_is_done())
        python_visit(add_python_word);
    search_run();
    add_globals(OWNER_INTERPRETER);
    search_run();
    FOR_EACH_ITEM (const struct live_frame, frame, live_frames)
        if (!search_is_done())
            search_frame(frame);
}
