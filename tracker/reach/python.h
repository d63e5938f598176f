/* CPython's part in the check. It destroys a program's variables before the process exits, and has
 * an allocator of its own for small objects, in which an integer may be a handle. */
#pragma once

#include "tracker/reach/scratch.h"

/* Has `function` called when the interpreter, if there is one, begins to shut down. Before that
 * call, garbage is collected if `is_needed` says so. */
void python_at_exit(bool (*is_needed)(void), void (*function)(void));

/* Whether the interpreter is linked into this image. */
bool python_is_within(struct span image);

/* The rest is for the scanner. As heap_claim. */
size_t python_claim(struct span rest);

/* The same answer, without claiming. */
size_t python_pool_size(struct span rest);

/* Visits what every small object refers to. Reference counts free an object as soon as it is lost,
 * so each one that is allocated counts as reachable. */
void python_visit(void (*visit_word)(uintptr_t word));
