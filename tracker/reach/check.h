/* The reachability check: can the program still get at an object that it has not released? It is
 * *kept* if so, and the ledger then says what keeps it; otherwise it is *lost*.
 *
 * It runs when the exit starts, before destructors take the program's caches apart, and at its end
 * for the objects that were made or released meanwhile. */
#pragma once

#include "tracker/object.h"

/* For objects that are about to go with their context: want each, then check them together. These
 * take the tracker lock. */
void reach_want(const struct object *object);
void reach_check_wanted(void);
