#include "tracker/storage.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define SMALLEST_MAPPED ((size_t)64 << 10)

void *storage_map(size_t size, size_t alignment)
{
    size_t page = (size_t)getpagesize(), slack = alignment > page ? alignment - page : 0;

    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + page - 1) & ~(page - 1);
    char *block = mmap(NULL, size + slack, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    size_t before = slack ? -(uintptr_t)block & (alignment - 1) : 0;
    if (before)
        munmap(block, before);
    if (before < slack)
        munmap(block + before + size, slack - before);
    return block + before;
}

void *storage_take(size_t size)
{
    void *block;

    if (size >= SMALLEST_MAPPED)
        return storage_map(size, 0);
    /* Rounded up, since a real card forgives a kernel that strays a few bytes. */
    size = (size + STORAGE_ALIGNMENT - 1) & ~(STORAGE_ALIGNMENT - 1);
    return posix_memalign(&block, STORAGE_ALIGNMENT, size) == 0 ? memset(block, 0, size) : NULL;
}

void storage_give(void *block, size_t size)
{
    if (size < SMALLEST_MAPPED)
        free(block);
    else if (block)
        munmap(block, size);
}
