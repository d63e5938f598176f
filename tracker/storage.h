/* Host memory that stands for device memory. It starts as zeroes, and a large block costs no RAM
 * until it is touched. No locking. */
#pragma once

#include "common/util/base.h"

#define STORAGE_ALIGNMENT ((size_t)512)

/* NULL on failure. */
void *storage_take(size_t size);
void storage_give(void *block, size_t size);

/* Always whole pages, aligned to `alignment`, a power of two; for munmap. NULL on failure. */
void *storage_map(size_t size, size_t alignment);
