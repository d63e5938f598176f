#include "fakecuda/driver/schedule.h"

#include "common/util/clock.h"
#include "tracker/callbacks.h"

#include <stdlib.h>

#define VALUE_POLL_MS 1

/* A stream may be destroyed while its work is queued, so a task keeps what orders it. */
struct lane {
    struct context *context;
    const struct stream *stream;
    bool is_legacy, is_blocking;
};

struct task {
    struct task *next;
    struct lane lane;
    struct operation operation;
    ticket own, awaited;
    struct object *pinned;
    bool is_resting; /* a kernel that polls has had its turn */
};

static struct task *queue, **queue_end = &queue; /* in the order of the calls */
static ticket last_ticket;
static struct condition changed;
static _Thread_local bool is_worker;

static struct lane lane_of(const struct stream *stream)
{
    return (struct lane){stream->owned.context, stream, stream->is_legacy,
                         !(stream->flags & STREAM_NON_BLOCKING)};
}

/* The legacy stream takes turns with every blocking stream of its context. */
static bool are_ordered(struct lane a, struct lane b)
{
    return a.context == b.context && (a.stream == b.stream || (a.is_blocking && b.is_blocking &&
                                                               (a.is_legacy || b.is_legacy)));
}

/* Whether any of the work up to `last` comes before work in this lane. */
static bool is_held_up(struct lane lane, ticket last)
{
    for (const struct task *task = queue; task && task->own <= last; task = task->next)
        if (are_ordered(task->lane, lane))
            return true;
    return false;
}

bool schedule_is_done(ticket work)
{
    for (const struct task *task = queue; task && task->own <= work; task = task->next)
        if (task->own == work)
            return false;
    return true;
}

bool schedule_is_idle(const struct stream *stream)
{
    return !queue || !is_held_up(lane_of(stream), last_ticket);
}

static void call_host(const struct task *task)
{
    const struct host_call *call = &task->operation.host;
    int status = task->lane.context ? task->lane.context->device->sticky_error : 0;

    cuda_unlock();
    if (call->with_status)
        call->with_status(call->handle, status, call->plain.data);
    else if (!status)
        call->plain.function(call->plain.data);
    cuda_lock();
}

/* Only this thread takes tasks out, so `link` stays valid while the lock is let go. */
static void run(struct task **link)
{
    struct task *task = *link;

    if (task->operation.type == OPERATION_HOST)
        call_host(task);
    else if ((task->is_resting = !operation_perform(&task->operation, task->lane.context)))
        return;
    *link = task->next;
    if (!task->next)
        queue_end = link;
    if (task->pinned)
        object_unpin(task->pinned);
    operation_clear(&task->operation);
    free(task);
    condition_wake(&changed);
}

static bool can_run(const struct task *task)
{
    return !task->is_resting && !is_held_up(task->lane, task->own - 1) &&
           schedule_is_done(task->awaited) &&
           (operation_is_ready(&task->operation) || !task->lane.context->active);
}

static void rest(void)
{
    condition_wait(&changed, VALUE_POLL_MS);
    for (struct task *task = queue; task; task = task->next)
        task->is_resting = false;
}

static void *work(void *unused)
{
    is_worker = true;
    pthread_setname_np(pthread_self(), "decoygpu-stream");
    cuda_lock();
    for (;;) {
        struct task **link = &queue;
        while (*link && !can_run(*link))
            link = &(*link)->next;
        if (*link)
            run(link);
        else if (queue)
            rest();
        else
            condition_wait(&changed, NO_TIMEOUT);
    }
    return unused;
}

/* NULL, with an internal error recorded, on failure. */
static struct task *enqueue(struct lane lane, const struct operation *operation)
{
    static bool has_worker;
    struct task *task = calloc(1, sizeof *task);

    has_worker = has_worker || callbacks_start_thread(work);
    if (!task || !has_worker || !operation_copy(&task->operation, operation)) {
        free(task);
        process_internal_error("the host refused the memory or the thread for a stream's work");
        return NULL;
    }
    task->lane = lane;
    task->own = ++last_ticket;
    *queue_end = task;
    queue_end = &task->next;
    condition_wake(&changed);
    return task;
}

int schedule_run(struct stream *stream, const struct operation *operation, ticket awaited,
                 ticket *result)
{
    if (operation->type != OPERATION_HOST && schedule_is_idle(stream) &&
        schedule_is_done(awaited) && operation_is_ready(operation) &&
        operation_perform(operation, stream->owned.context))
        return REPLY(result, 0);
    struct task *task = enqueue(lane_of(stream), operation);
    if (!task)
        return CUDA_ERROR_OUT_OF_MEMORY;
    task->awaited = awaited;
    return REPLY(result, task->own);
}

void schedule_keep(struct stream *stream, struct object *object)
{
    struct task *task =
        schedule_is_idle(stream)
            ? NULL
            : enqueue(lane_of(stream), &(struct operation){.type = OPERATION_EMPTY});

    if (task) {
        object_pin(object);
        task->pinned = object;
    }
}

void schedule_call(struct host_parameters call)
{
    enqueue((struct lane){0}, &(struct operation){.type = OPERATION_HOST, .host.plain = call});
}

void schedule_wait_for(ticket work)
{
    while (!schedule_is_done(work))
        condition_wait(&changed, NO_TIMEOUT);
}

void schedule_wait_for_stream(const struct stream *stream)
{
    struct lane lane = lane_of(stream);

    for (ticket last = last_ticket; is_held_up(lane, last);)
        condition_wait(&changed, NO_TIMEOUT);
}

void schedule_wait_for_context(const struct context *context)
{
    ticket last = last_ticket;

    for (const struct task *task = queue; context && task && task->own <= last;) {
        if (task->lane.context == context) {
            condition_wait(&changed, NO_TIMEOUT);
            task = queue;
        } else {
            task = task->next;
        }
    }
}

bool schedule_runs_here(void)
{
    return queue && is_worker;
}
