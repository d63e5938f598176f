/* The commands that pocl has not finished on a queue or a block of memory. A release is accounted
 * at once; this tells when pocl's object can really go. Has its own lock, which is taken before
 * pocl's. */
#pragma once

#include "backend/wait.h"
#include "tracker/callbacks.h"
#include "tracker/object.h"

struct inflight;

/* `*inflight` starts as NULL. Keeps its own reference to pocl's event. */
void inflight_add(struct inflight **inflight, cl_event event);

/* Waits for the commands that are in the list now. The caller holds no lock. False if memory ran
 * out. */
bool inflight_wait(struct inflight *const *inflight);

/* Frees the list and calls `finish`: at once if every command is done, otherwise later, from the
 * callback thread. */
void inflight_then(struct inflight *inflight, void (*finish)(struct object *),
                   struct object *object);

enum inflight_state { INFLIGHT_DONE, INFLIGHT_WAITING, INFLIGHT_RUNNING };

/* Of the commands in every list, the busiest. */
enum inflight_state inflight_state(void);

/* A watch that is due once pocl's event has reached a status, or has failed. */
struct event_watch {
    struct watch watch;
    cl_event event;
    cl_int status;
    bool is_registered; /* with pocl */
};

/* The caller keeps the event alive until `run` is called. */
void inflight_watch(struct event_watch *watch, cl_event event, cl_int status,
                    void (*run)(struct watch *watch));
