/* What the reachability check found: the root that keeps an object, or why there is none. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* The first root that counts, or 0. `known` remembers the answers for one ledger. */
cell_id keepers_choose(const struct reader *reader, const struct object_entry *object,
                       struct map *known);

json_t *keepers_describe(const struct reader *reader, cell_id id);

/* Why a lost object may have been reachable after all, or NULL. */
const char *keepers_doubt(const struct reader *reader, const struct object_entry *object);
