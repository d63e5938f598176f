/* Points a library's calls of C library functions at functions of ours, by writing to its global
 * offset table. The rest of the process is unaffected. Call it before the library is in use. */
#pragma once

#include <link.h>

/* Does nothing if the library does not import `name`. */
void imports_replace(const struct link_map *library, const char *name, void *replacement);
