/* Where the search starts: globals, each thread's storage, Python's objects, and live frames. For
 * the scanner. */
#pragma once

#include "tracker/reach/frames.h"
#include "tracker/reach/search.h"

/* A KEEPER_THREAD_LOCAL origin's place is an image's index, and then an offset in its storage. */
#define TLS_OFFSET_BITS 40

/* What a KEEPER_STACK origin's place is an index of. */
struct frame_slot {
    const struct live_frame *frame;
    uintptr_t address; /* 0 for a register */
    unsigned number;   /* of that register */
};

extern struct vector frame_slots __attribute__((visibility("hidden")));

/* Finds the blocks of malloc and of Python, and takes out those that are not the program's. */
void roots_find_heaps(void);

/* Searches from each kind of root in turn, those with the most telling names first. */
void roots_search(void);
