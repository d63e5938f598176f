/* The little of libc that the auditor needs. It lives in a namespace of its own, where a second
 * libc would slow every start and use up the thread-local space that sanitizers need. x86-64 only.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>

#define PAGE 4096

static inline long system_call(long number, long a, long b, long c, long d, long e)
{
    register long fourth __asm__("r10") = d, fifth __asm__("r8") = e, sixth __asm__("r9") = 0;

    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return number;
}

/* What follows the prefix, or NULL if the text does not start with it. */
static inline const char *after(const char *text, const char *prefix)
{
    while (*prefix)
        if (*text++ != *prefix++)
            return NULL;
    return text;
}

static inline bool are_equal(const char *a, const char *b)
{
    const char *rest = after(a, b);
    return rest && !*rest;
}

static inline const char *file_name(const char *path)
{
    const char *name = path;

    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}
