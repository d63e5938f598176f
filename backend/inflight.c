#include "backend/inflight.h"

#include "common/util/array.h"
#include "tracker/lock.h"

#define FIRST_ROOM 4

struct inflight {
    struct watch watch;
    struct inflight *next, **link;
    void (*finish)(struct object *);
    struct object *object;
    cl_event *events, watched;
    size_t count, room;
};

static struct lock lock = LOCK_INITIALIZER;
static struct inflight *all;

static void CL_CALLBACK wake(cl_event event, cl_int status, void *id)
{
    (void)event, (void)status;
    callbacks_wake((size_t)id);
}

static void wake_at(const struct watch *watch, cl_event event, cl_int status)
{
    pocl->clSetEventCallback(event, status, wake, (void *)watch->id);
}

static bool has_reached_status(struct watch *watch)
{
    struct event_watch *watched = (struct event_watch *)watch;

    if (backend_event_status(watched->event) <= watched->status)
        return true;
    if (!watched->is_registered) {
        watched->is_registered = true;
        wake_at(watch, watched->event, watched->status);
        if (watched->status != CL_COMPLETE) /* a command may skip a state */
            wake_at(watch, watched->event, CL_COMPLETE);
    }
    return false;
}

void inflight_watch(struct event_watch *watch, cl_event event, cl_int status,
                    void (*run)(struct watch *watch))
{
    *watch = (struct event_watch){{.is_due = has_reached_status, .run = run}, event, status};
    callbacks_add(&watch->watch);
}

/* Returns how many are left. */
static size_t drop_finished(struct inflight *inflight)
{
    size_t left = 0;

    for (size_t i = 0; i < inflight->count; i++) {
        if (backend_event_status(inflight->events[i]) > CL_COMPLETE)
            inflight->events[left++] = inflight->events[i];
        else
            pocl->clReleaseEvent(inflight->events[i]);
    }
    return inflight->count = left;
}

static struct inflight *new_list(void)
{
    struct inflight *inflight = calloc(1, sizeof *inflight);

    if (inflight) {
        inflight->next = all;
        inflight->link = &all;
        if (all)
            all->link = &inflight->next;
        all = inflight;
    }
    return inflight;
}

void inflight_add(struct inflight **inflight, cl_event event)
{
    lock_take(&lock);
    if (!*inflight)
        *inflight = new_list();
    struct inflight *list = *inflight;
    bool has_room = list && (list->count < list->room ||
                             array_reserve(&list->events, &list->room,
                                           drop_finished(list) * 2 + FIRST_ROOM, sizeof(cl_event)));
    if (has_room) {
        pocl->clRetainEvent(event);
        list->events[list->count++] = event;
    }
    lock_release(&lock);
    if (!has_room)
        process_internal_error(NO_HOST_MEMORY);
}

/* The last command is usually the last to finish. Returns it, or NULL if all have finished. */
static cl_event last_unfinished(struct inflight *inflight)
{
    for (; inflight->count; inflight->count--) {
        cl_event last = inflight->events[inflight->count - 1];
        if (backend_event_status(last) > CL_COMPLETE)
            return last;
        pocl->clReleaseEvent(last);
    }
    return NULL;
}

bool inflight_wait(struct inflight *const *inflight)
{
    lock_take(&lock);
    struct inflight *list = *inflight;
    size_t count = list && last_unfinished(list) ? list->count : 0;
    cl_event *events = count ? calloc(count, sizeof(cl_event)) : NULL;
    for (size_t i = 0; events && i < count; i++)
        pocl->clRetainEvent(events[i] = list->events[i]);
    lock_release(&lock);
    if (!events)
        return !count;
    while (count--) {
        backend_wait(events[count]);
        pocl->clReleaseEvent(events[count]);
    }
    free(events);
    return true;
}

/* With `is_watched`, arranges to be asked again. */
static bool unlink_if_done(struct inflight *inflight, bool is_watched)
{
    lock_take(&lock);
    cl_event last = last_unfinished(inflight);
    if (!last) {
        *inflight->link = inflight->next;
        if (inflight->next)
            inflight->next->link = inflight->link;
    } else if (is_watched && last != inflight->watched) {
        inflight->watched = last;
        wake_at(&inflight->watch, last, CL_COMPLETE);
    }
    lock_release(&lock);
    return !last;
}

static bool is_due(struct watch *watch)
{
    return unlink_if_done((struct inflight *)watch, true);
}

static void finish_list(struct watch *watch)
{
    struct inflight *inflight = (struct inflight *)watch;

    inflight->finish(inflight->object);
    free(inflight->events);
    free(inflight);
}

void inflight_then(struct inflight *inflight, void (*finish)(struct object *),
                   struct object *object)
{
    if (!inflight || !backend_is_running()) {
        finish(object);
        return;
    }
    inflight->watch = (struct watch){.is_due = is_due, .run = finish_list};
    inflight->finish = finish;
    inflight->object = object;
    if (unlink_if_done(inflight, false))
        finish_list(&inflight->watch);
    else
        callbacks_add(&inflight->watch);
}

enum inflight_state inflight_state(void)
{
    enum inflight_state state = INFLIGHT_DONE;

    lock_take(&lock);
    for (struct inflight *list = all; list && state != INFLIGHT_RUNNING; list = list->next) {
        state = drop_finished(list) ? INFLIGHT_WAITING : state;
        for (size_t i = 0; i < list->count && state != INFLIGHT_RUNNING; i++)
            if (backend_event_status(list->events[i]) != CL_QUEUED)
                state = INFLIGHT_RUNNING;
    }
    lock_release(&lock);
    return state;
}
