/* Holds freed blocks back from LeakSanitizer's allocator, which would hand out their addresses
 * again at once. pocl and LLVM keep many pointers to blocks that they have freed, and each would
 * hide a leak at that address. ASan has a quarantine of its own. */
#include "common/util/base.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#define RING_BYTES ((size_t)256 << 20)
#define SMALL 256
#define MEDIUM 16384
#define LARGE ((size_t)4 << 20)

/* LeakSanitizer sees these, so what is in them is no leak. */
static void *small[RING_BYTES / SMALL], *medium[RING_BYTES / MEDIUM], *large[RING_BYTES / LARGE];

static struct ring {
    size_t largest;
    void **slots;
    size_t next;
} rings[] = {{SMALL, small, 0}, {MEDIUM, medium, 0}, {LARGE, large, 0}};

static bool is_on;

__attribute__((constructor)) static void start(void)
{
    is_on = dlsym(RTLD_DEFAULT, "__lsan_do_recoverable_leak_check") &&
            !dlsym(RTLD_DEFAULT, "__asan_init");
    dlerror();
}

/* Returns the block that is to be freed in its place. */
static void *exchange(void *block)
{
    if (!block || !is_on)
        return block;
    size_t size = malloc_usable_size(block);

    for (struct ring *ring = rings; ring < rings + COUNT_OF(rings); ring++) {
        if (size > ring->largest)
            continue;
        explicit_bzero(block, size);
        size_t turn = __atomic_fetch_add(&ring->next, 1, __ATOMIC_RELAXED);
        return __atomic_exchange_n(&ring->slots[turn % (RING_BYTES / ring->largest)], block,
                                   __ATOMIC_ACQ_REL);
    }
    return block;
}

/* Each goes on to its own kind, since ASan checks that. LeakSanitizer takes any block in any. */
#define DEFINE_DELETE(name, symbol) \
    EXPORTED void name(void *block, size_t size) __asm__(symbol); \
    void name(void *block, size_t size) \
    { \
        static void (*known)(void *, size_t); \
        void (*next)(void *, size_t) = __atomic_load_n(&known, __ATOMIC_RELAXED); \
        if (!next) \
            __atomic_store_n(&known, next = (__typeof__(next))dlsym(RTLD_NEXT, symbol), \
                             __ATOMIC_RELAXED); \
        if (next) \
            next(exchange(block), size); \
        else \
            free(block); \
    }

DEFINE_DELETE(delete_object, "_ZdlPv")
DEFINE_DELETE(delete_array, "_ZdaPv")
DEFINE_DELETE(delete_sized_object, "_ZdlPvm")
DEFINE_DELETE(delete_sized_array, "_ZdaPvm")

/* Not through dlsym, since dlerror frees in mid-work. */
__attribute__((weak)) void sanitizers_free(void *block) __asm__("__interceptor_free");
__attribute__((weak)) void *sanitizers_realloc(void *block,
                                               size_t size) __asm__("__interceptor_realloc");
void libcs_free(void *block) __asm__("__libc_free");
void *libcs_realloc(void *block, size_t size) __asm__("__libc_realloc");

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

EXPORTED void free(void *block)
{
    (sanitizers_free ? sanitizers_free : libcs_free)(exchange(block));
}

EXPORTED void *realloc(void *block, size_t size)
{
    if (!is_on || !block || !size)
        return (sanitizers_realloc ? sanitizers_realloc : libcs_realloc)(block, size);
    void *moved = malloc(size);
    if (moved) {
        memcpy(moved, block, min_u64(size, malloc_usable_size(block)));
        free(block);
    }
    return moved;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
