/* With an auditor, glibc up to 2.40 forgets that gcc's liblsan was there from the start. After a
 * dlclose it then calls liblsan's `free` to find liblsan's own thread variables, which needs them,
 * without end. So liblsan gets a shorter way to them. */
#pragma once

#include <link.h>

/* For a module that is relocated; any but liblsan is left alone. */
void lsan_tls_shorten(const struct link_map *module);
