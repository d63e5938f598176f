/* The work that has been issued and is not done, and what must come before what. No function's time
 * depends on how much is queued. Callers hold the CUDA lock. */
#pragma once

#include "fakecuda/driver/stream.h"
#include "fakecuda/driver/ticket.h"

#include <pthread.h>

struct task {
    struct lane *lane;
    uint64_t number; /* rises with each */
    struct task *next_in_lane;
    TAILQ_ENTRY(task) in_context, among_blocking;

    struct operation operation;
    struct ticket awaited; /* besides the earlier work of its stream */
    struct object *pinned; /* until it is done */
    struct call
        issuer; /* to blame if its memory is gone by its turn; no stack if it is blamed already */
    pthread_t thread; /* which issued it */
    LIST_ENTRY(task) among_running;
    bool is_running;
    bool is_attended; /* the call that issued it waits for it */
    bool has_polled;  /* a kernel that has been set aside, since it waits for a value */
    bool is_resting;  /* and has had its turn for now */
};

/* The tasks of one stream, while it has any. It may outlive the stream. */
struct lane {
    struct task *first, *last;
    struct stream *stream;   /* NULL once that is destroyed */
    struct context *context; /* NULL for work that belongs to no stream */
    bool is_legacy, is_blocking;
    LIST_ENTRY(lane) link;
};

extern LIST_HEAD(lane_list, lane) queue_busy_lanes;

/* A zeroed task behind the stream's others; `stream` may be NULL. NULL if memory runs out. */
struct task *queue_add(struct stream *stream);

/* Frees the first task of its lane. */
void queue_remove(struct task *task);

/* For a stream's finaliser. */
void queue_forget_stream(struct stream *stream);

static inline struct ticket queue_ticket(const struct task *task)
{
    return task ? (struct ticket){task->lane, task->number} : (struct ticket){0};
}

bool queue_is_done(struct ticket work);

/* Whether all that must come before the first task of a lane is done. */
bool queue_is_next(const struct task *task);

/* The number of the newest task. */
uint64_t queue_last_number(void);

/* Whether any task up to that number would come before new work on the stream; or is of this
 * context. */
bool queue_holds_up(const struct stream *stream, uint64_t last);
bool queue_has_work_of(const struct context *context, uint64_t last);

static inline bool queue_is_idle(const struct stream *stream)
{
    return LIST_EMPTY(&queue_busy_lanes) || !queue_holds_up(stream, UINT64_MAX);
}
