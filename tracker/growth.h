/* Samples how many objects of each creation site are alive whenever a loop ends an iteration. A
 * loop is a scope that repeats, or else the scenario's iteration call. runner/read/growth.c judges
 * the samples. Callers hold the tracker lock unless a function says otherwise. */
#pragma once

#include "common/format/ledger_format.h"

struct loop;

/* What is alive from one site. */
struct population;

/* NULL when memory runs out. A loop lasts as long as the process. */
struct loop *growth_find_loop(const char *name);
void growth_end_scope(struct loop *loop);

/* For the iteration call. Takes the lock. */
void growth_end_iteration(void);

/* For a new object, whose owner then counts its coming and going. NULL on failure. */
struct population *growth_watch(struct site site, enum kind kind);
void growth_count(struct population *population, int sign, uint64_t bytes);

void growth_forget(void);
