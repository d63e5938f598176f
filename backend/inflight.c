#include "backend/inflight.h"

#include "common/util/array.h"
#include "tracker/callbacks.h"

#include <pthread.h>

#define FIRST_ROOM 4

struct inflight {
    struct watch watch;
    struct inflight *next, **link;
    void (*finish)(struct object *);
    struct object *object;
    cl_event *events;
    size_t count, room;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct inflight *all;

cl_int inflight_status(cl_event event)
{
    cl_int status = CL_COMPLETE;

    pocl->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

static void CL_CALLBACK poke(cl_event event, cl_int status, void *unused)
{
    (void)event;
    (void)status;
    (void)unused;
    callbacks_poke();
}

void inflight_poke_at(cl_event event, cl_int status)
{
    pocl->clSetEventCallback(event, status, poke, NULL);
}

/* Returns how many are left. */
static size_t drop_finished(struct inflight *inflight)
{
    size_t left = 0;

    for (size_t i = 0; i < inflight->count; i++) {
        if (inflight_status(inflight->events[i]) > CL_COMPLETE)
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
    pthread_mutex_lock(&lock);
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
    pthread_mutex_unlock(&lock);
    if (!has_room)
        process_internal_error(NO_HOST_MEMORY);
}

/* The last command is usually the last to finish. */
static bool is_done(struct inflight *inflight)
{
    return !inflight->count ||
           (inflight_status(inflight->events[inflight->count - 1]) <= CL_COMPLETE &&
            !drop_finished(inflight));
}

static bool is_due(struct watch *watch)
{
    struct inflight *inflight = (struct inflight *)watch;

    pthread_mutex_lock(&lock);
    bool done = is_done(inflight);
    if (done) {
        *inflight->link = inflight->next;
        if (inflight->next)
            inflight->next->link = inflight->link;
    }
    pthread_mutex_unlock(&lock);
    return done;
}

static void run(struct watch *watch)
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
    inflight->watch = (struct watch){.is_due = is_due, .run = run};
    inflight->finish = finish;
    inflight->object = object;
    if (is_due(&inflight->watch)) {
        run(&inflight->watch);
        return;
    }
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < inflight->count; i++)
        inflight_poke_at(inflight->events[i], CL_COMPLETE);
    pthread_mutex_unlock(&lock);
    callbacks_add(&inflight->watch);
}

enum inflight_state inflight_state(void)
{
    enum inflight_state state = INFLIGHT_DONE;

    pthread_mutex_lock(&lock);
    for (struct inflight *list = all; list && state != INFLIGHT_RUNNING; list = list->next) {
        state = drop_finished(list) ? INFLIGHT_WAITING : state;
        for (size_t i = 0; i < list->count && state != INFLIGHT_RUNNING; i++)
            if (inflight_status(list->events[i]) != CL_QUEUED)
                state = INFLIGHT_RUNNING;
    }
    pthread_mutex_unlock(&lock);
    return state;
}
