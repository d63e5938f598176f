/* Preloaded, it refuses the allocation of libdecoygpu's that FAILING_ALLOCATION numbers. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *next_malloc(size_t size) __asm__("__libc_malloc");
void *next_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *next_realloc(void *block, size_t size) __asm__("__libc_realloc");

static bool refuses(void *caller)
{
    static long count;
    const char *chosen = getenv("FAILING_ALLOCATION");
    struct dl_find_object found;

    if (!chosen || _dl_find_object(caller, &found) != 0)
        return false;
    const char *name = found.dlfo_link_map->l_name;
    if (!strstr(name, "libdecoygpu.so") ||
        __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED) != strtol(chosen, NULL, 10))
        return false;
    fputs("refused an allocation\n", stderr);
    errno = ENOMEM;
    return true;
}

#define UNLESS_REFUSED(allocation) (refuses(__builtin_return_address(0)) ? NULL : (allocation))

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

void *malloc(size_t size)
{
    return UNLESS_REFUSED(next_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return UNLESS_REFUSED(next_calloc(count, size));
}

void *realloc(void *block, size_t size)
{
    return UNLESS_REFUSED(next_realloc(block, size));
}

char *strdup(const char *text)
{
    char *copy = UNLESS_REFUSED(next_malloc(strlen(text) + 1));
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
