/* The loaded executable and libraries, and whose memory each one's is. */
#pragma once

#include "tracker/reach/scratch.h"

#include <link.h>

enum image_owner {
    OWNER_PROGRAM,     /* the executable, and any library but these: */
    OWNER_INTERPRETER, /* CPython, whose frames have only leftovers */
    OWNER_RUNTIME,     /* the C and C++ runtimes, allocators and sanitizers */
    OWNER_DRIVER,      /* decoygpu, the loaders, pocl and its compiler */
};

struct loaded_image {
    struct span span;
    struct dl_phdr_info info;
    enum image_owner owner;
    bool is_libc;
};

/* In the order of loading. */
extern struct vector images __attribute__((visibility("hidden")));

/* For the scanner, while its parent holds the lock of dl_iterate_phdr. */
void images_list(void);

/* NULL for an address outside them all. */
const struct loaded_image *images_find(uintptr_t address);

static inline struct span image_segment(const struct loaded_image *image, size_t index)
{
    const ElfW(Phdr) *segment = &image->info.dlpi_phdr[index];
    uintptr_t start = image->info.dlpi_addr + segment->p_vaddr;

    return (struct span){start, start + segment->p_memsz};
}

static inline bool image_segment_is_data(const struct loaded_image *image, size_t index)
{
    return image->info.dlpi_phdr[index].p_type == PT_LOAD &&
           image->info.dlpi_phdr[index].p_flags & PF_W;
}
