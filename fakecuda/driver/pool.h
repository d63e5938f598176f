/* Stream-ordered memory. A pool takes memory from its device in chunks, and keeps what is freed
 * until a synchronisation. Allocations and frees count at their call. */
#pragma once

#include "fakecuda/driver/region.h"
#include "fakecuda/driver/stream.h"

/* Gives back the spare memory of a device's pools: what lies above their thresholds, or all. */
void pool_trim_all(struct device *device, bool keep_threshold);

/* Carries out a graph's allocation, at the addresses that it claimed. */
int pool_allocate_for_graph(struct device *device, address start, size_t size);

/* Releases the memory now, and keeps its bytes for the stream's earlier work. */
int pool_free_in_order(struct stream *stream, struct region *region);
