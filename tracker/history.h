/* An object's retains and releases, summed by site, in the order in which each site first appears.
 * Callers hold the tracker lock. */
#pragma once

#include "common/format/ledger_format.h"

/* `change` is 1 or -1. `first` is the object entry's `history`. */
void history_add(cell_id *first, struct site site, int change);
void history_remove(cell_id first);
