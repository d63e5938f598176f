/* Counts what each kernel has done, by which the memory search tells a program that fits the card
 * from one that gave up on it. Takes the tracker lock. */
#pragma once

#include <stdint.h>

/* One launch of so many threads. Call it only if the setup `counts_work`. */
void work_note(const char *kernel, uint64_t threads);

/* The caller holds the lock. */
void work_forget(void);
