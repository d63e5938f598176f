/* When work happens. It is done at once, inside its call, unless it has to wait: for a host
 * function, which runs on a thread of ours and may block, or, as a kernel may, for a value in
 * memory. Only then is there a queue. The waits here let go of the CUDA lock. */
#pragma once

#include "fakecuda/driver/stream.h"

/* Names a piece of queued work; 0 is for work that is done. */
typedef uint64_t ticket;

/* Does the operation or queues a copy of it, after the stream's earlier work and after `awaited`.
 */
int schedule_run(struct stream *stream, const struct operation *operation, ticket awaited,
                 ticket *result);

/* Pins an object until the stream's earlier work is done. */
void schedule_keep(struct stream *stream, struct object *object);

/* Calls the program back from our thread, apart from any stream. */
void schedule_call(struct host_parameters call);

bool schedule_is_done(ticket work);
bool schedule_is_idle(const struct stream *stream);

void schedule_wait_for(ticket work);
void schedule_wait_for_stream(const struct stream *stream);
void schedule_wait_for_context(const struct context *context);

/* Whether this is the thread of the host functions, which may not call CUDA. */
bool schedule_runs_here(void);
