/* Points a library's calls of C library functions at functions of ours, by writing to its global
 * offset table. The rest of the process is unaffected. No locking: two threads must not patch
 * one library at once. */
#pragma once

#include <link.h>

/* Does nothing if the library does not import `name`. */
void imports_replace(const struct link_map *library, const char *name, void *replacement);
