/* With an auditor, glibc fixes the size of the static thread-local space before it loads a
 * program's libraries, and then refuses those that need much: the sanitizers, jemalloc. Room for
 * them in every process would come out of each thread's stack. So a process that needs it starts
 * again, before any of its code has run, with just enough. */
#pragma once

#include <link.h>

/* For each library that the program starts with. Returns only if there is room, or no way to get
 * it. */
void static_tls_admit(const struct link_map *library, char **arguments, char **variables);
