/* Adds samples to a growth entry. A driver samples only what has changed, so both it and the reader
 * fill in the rest. No locking. */
#pragma once

#include "common/format/ledger_format.h"

/* The sample at the end of the loop's iteration with this number. */
void samples_add(struct growth_entry *series, uint64_t iteration, uint64_t count, uint64_t bytes);

/* Repeats the last sample, if there is one, for each iteration up to this one. */
void samples_catch_up(struct growth_entry *series, uint64_t iteration);
