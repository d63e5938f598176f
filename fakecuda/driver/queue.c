/* The legacy stream takes turns with every blocking stream of its context. So a context lists the
 * tasks of all those, in the order of their issue. */
#include "fakecuda/driver/queue.h"

#include <stdlib.h>

struct lane_list queue_busy_lanes;

static struct lane_list spare_lanes; /* never freed, since tickets point to them */
static struct lane *streamless_lane;
static uint64_t last_number;

static struct lane *open_lane(struct stream *stream)
{
    struct lane *lane = LIST_FIRST(&spare_lanes);

    if (lane)
        LIST_REMOVE(lane, link);
    else if (!(lane = malloc(sizeof *lane)))
        return NULL;
    *lane = !stream ? (struct lane){0}
                    : (struct lane){.stream = stream,
                                    .context = stream->owned.context,
                                    .is_legacy = stream->is_legacy,
                                    .is_blocking = !(stream->flags & STREAM_NON_BLOCKING)};
    if (lane->is_legacy)
        lane->context->legacy_lane = lane;
    LIST_INSERT_HEAD(&queue_busy_lanes, lane, link);
    return lane;
}

static void close_lane(struct lane *lane)
{
    if (lane->stream)
        lane->stream->lane = NULL;
    if (lane->context && lane->context->legacy_lane == lane)
        lane->context->legacy_lane = NULL;
    if (lane == streamless_lane)
        streamless_lane = NULL;
    LIST_REMOVE(lane, link);
    LIST_INSERT_HEAD(&spare_lanes, lane, link);
}

struct task *queue_add(struct stream *stream)
{
    struct lane **slot = stream ? &stream->lane : &streamless_lane;
    struct task *task = calloc(1, sizeof *task);

    if (!task || (!*slot && !(*slot = open_lane(stream)))) {
        free(task);
        return NULL;
    }
    struct lane *lane = task->lane = *slot;
    task->number = ++last_number;
    *(lane->first ? &lane->last->next_in_lane : &lane->first) = task;
    lane->last = task;
    if (lane->context)
        TAILQ_INSERT_TAIL(&lane->context->tasks, task, in_context);
    if (lane->context && lane->is_blocking)
        TAILQ_INSERT_TAIL(&lane->context->blocking_tasks, task, among_blocking);
    return task;
}

void queue_remove(struct task *task)
{
    struct lane *lane = task->lane;

    if (lane->context)
        TAILQ_REMOVE(&lane->context->tasks, task, in_context);
    if (lane->context && lane->is_blocking)
        TAILQ_REMOVE(&lane->context->blocking_tasks, task, among_blocking);
    lane->first = task->next_in_lane;
    if (!lane->first)
        close_lane(lane);
    free(task);
}

void queue_forget_stream(struct stream *stream)
{
    if (stream->lane)
        stream->lane->stream = NULL;
}

static bool is_up_to(const struct task *task, uint64_t last)
{
    return task && task->number <= last;
}

/* Numbers only rise, so this holds even when the lane has gone on to serve another stream. */
bool queue_is_done(struct ticket work)
{
    return !work.lane || !is_up_to(work.lane->first, work.number);
}

/* The oldest task that a blocking stream has to take turns with. */
static const struct task *oldest_to_yield_to(const struct context *context, bool is_legacy)
{
    return is_legacy              ? TAILQ_FIRST(&context->blocking_tasks)
           : context->legacy_lane ? context->legacy_lane->first
                                  : NULL;
}

bool queue_is_next(const struct task *task)
{
    const struct lane *lane = task->lane;

    return queue_is_done(task->awaited) &&
           !(lane->is_blocking &&
             is_up_to(oldest_to_yield_to(lane->context, lane->is_legacy), task->number - 1));
}

uint64_t queue_last_number(void)
{
    return last_number;
}

bool queue_holds_up(const struct stream *stream, uint64_t last)
{
    const struct context *context = stream->owned.context;

    return (stream->lane && is_up_to(stream->lane->first, last)) ||
           (context && !(stream->flags & STREAM_NON_BLOCKING) &&
            is_up_to(oldest_to_yield_to(context, stream->is_legacy), last));
}

bool queue_has_work_of(const struct context *context, uint64_t last)
{
    return is_up_to(TAILQ_FIRST(&context->tasks), last);
}
