/* The reachability check: can the program still get at an object that it has not released? It is
 * *kept* if so, and the ledger then says what keeps it; otherwise it is *lost*. */
#pragma once

#include "tracker/object.h"

/* For each new object, with the tracker lock held: sees to a check at the start of the exit, before
 * destructors take the program's caches apart. */
void reach_note_creation(const struct object *object);

/* For the end of the exit: checks the objects that were made or released since its start. The
 * caller holds the tracker lock. */
void reach_check_at_end(void);

/* For objects that are about to go with their context: want each, then check them together. These
 * take the tracker lock. */
void reach_want(const struct object *object);
void reach_check_wanted(void);
