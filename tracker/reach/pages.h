/* What is mapped, and which pages have ever been written. To read one that has not would commit it.
 * For the scanner. */
#pragma once

#include "tracker/reach/scratch.h"

/* A larger mapping is a sanitizer's shadow or a reservation, and too slow to look through. */
#define LARGEST_MAPPING ((uintptr_t)512 << 30)

extern size_t page_size __attribute__((visibility("hidden")));

struct anonymous_mapping {
    struct span span;
    bool is_break; /* the heap that brk extends */
};

/* The private, writable mappings that have no file, in order. Neighbours are joined, even across a
 * guard page. */
extern struct vector anonymous_mappings __attribute__((visibility("hidden")));

void pages_start(void);

/* Whether the span lies in one of those, before they were joined. */
bool pages_are_one_mapping(struct span span);

/* Whether part of the span is executable, and has no file. */
bool pages_have_generated_code(struct span span);

/* The first address of the span that lies in a touched page, or its end. */
uintptr_t pages_next_touched(struct span span);

/* A file of /proc as text, empty if it cannot be read. It is good until the next call. */
const char *pages_read_file(const char *path);

/* Reads a number without its "0x", and moves past it. */
uintptr_t pages_parse_hex(const char **text);
