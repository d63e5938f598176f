/* Named, nested stretches of a thread's work. Those that end mark the iterations of a loop, for
 * tracker/growth.h. Functions take the tracker lock unless they say otherwise. */
#pragma once

#include "common/format/ledger_format.h"

/* Scopes of one group nest; those of different groups may overlap. These return the level of the
 * scope within its group, from 0, or a negative errno. */
int scope_push(uint64_t group, const char *name);
int scope_pop(uint64_t group);

/* One that any thread may end, at any time. The id is 0 on failure. */
uint64_t scope_start(const char *name);
void scope_end(uint64_t id);

/* The rest are for a caller that holds the tracker lock, and are about its thread. */

extern bool scope_ever_opened __attribute__((visibility("hidden")));

/* A text entry with the open scopes' names, outermost first and joined by "/"; 0 for none. */
cell_id scope_path(void);

/* Whether the glob matches the name of an open scope, or a run of such names. */
bool scope_matches(const char *pattern);

struct loop;

/* Of the open scope at this level; NULL beyond the innermost. */
struct loop *scope_loop(size_t level);
