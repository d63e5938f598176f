/* Makes pocl's calls to the dynamic linker for it. pocl opens each kernel as a library, on a worker
 * thread. A plugin's constructor holds the linker's lock, so if it waited for that kernel, neither
 * could go on. Each call therefore goes to a thread of ours, and is also offered to any thread that
 * waits inside a constructor: the first to finish it gives the answer.
 *
 * Has its own lock, which is never held during a call to the linker. */
#pragma once

#include <dlfcn.h>
#include <link.h>

/* Call it once, before pocl starts. `place` is dladdr's answer for an address in pocl. */
void linker_take_over(const struct link_map *library, const Dl_info *place);

/* Call it every few milliseconds while waiting for pocl, or for a thread that does, with no lock
 * held. It costs one load if pocl needs nothing. */
void linker_help(void);
