/* The blocks that malloc has handed out and not got back. It reads glibc's chunks, and asks
 * AddressSanitizer or ThreadSanitizer; of any other allocator it knows no block. */
#pragma once

#include "tracker/reach/scratch.h"

/* Call it once, outside the scanner. */
void heap_prepare(void);

/* The rest is for the scanner. These take the memory that they are given, in order of address. */
void heap_claim_break(struct span mapping);

/* For a span that starts with a touched page. Returns how many bytes are the heap's, or 0. */
size_t heap_claim(struct span rest);
void heap_finish(void);

/* Whether the blocks of the malloc that is in use are known, and whether finding one may wait. */
bool heap_is_known(void);
bool heap_takes_locks(void);

/* No block lies outside this. */
extern struct span heap_bounds __attribute__((visibility("hidden")));

/* Whether an address is in the heap, even in free memory. */
bool heap_has(uintptr_t address);

/* How many chunks there are, and each stretch that has any. */
size_t heap_chunk_count(void);
bool heap_area(size_t index, struct span *span);

/* Whether this word is part of a block that has not been taken. */
bool heap_holds_word(uintptr_t address);

/* The block around an address. With `take`, it is not found again. */
bool heap_find(uintptr_t address, bool take, struct span *block);

static inline void heap_exclude(uintptr_t address)
{
    heap_find(address, true, &(struct span){0});
}
