/* Marks are points in the sequence of object ids, between which a test asks what happened. Callers
 * hold the tracker lock. */
#pragma once

#include "common/format/ledger_format.h"

typedef uint64_t mark_id;

/* `to` is 0 for now. */
struct span {
    mark_id from, to;
};

/* The next object's id. */
uint64_t marks_next_id(enum kind kind);

mark_id marks_take(void);

/* Whether this process, or one that it was forked from, took the mark. */
bool marks_is_known(mark_id taken);

/* Whether an OpenCL context has been made since the mark; with 0, ever. */
bool marks_saw_context(mark_id since);

/* An older object that gains a reference has leaked too, so from the first mark on each object's
 * count is logged before it changes. `*log` starts as NULL. */
struct reference_log;
void marks_log(struct reference_log **log, cell_id object);
void marks_drop_log(struct reference_log **log);

/* Counts one occurrence of an incident, under the latest mark. */
void marks_tally(cell_id incident);

struct selection {
    uint64_t made, bytes;         /* objects from the spans that the program still owns */
    uint64_t retained, incidents; /* older ones that gained a reference; misuse and the like */
};

/* Sets `selected` in every object and incident of the ledger. The spans are in order. */
struct selection marks_select(const struct span *spans, size_t count);

void marks_forget(void);
