/* The commands that pocl has not finished on a queue or a block of memory. Releases are accounted
 * at once; this tells when what lies behind the object can really go. Has its own lock. */
#pragma once

#include "backend/backend.h"
#include "tracker/object.h"

struct inflight;

/* `*inflight` starts as NULL. Keeps its own reference to pocl's event. */
void inflight_add(struct inflight **inflight, cl_event event);

/* Frees the list and calls `finish`: at once if every command is done, otherwise later, from the
 * callback thread. */
void inflight_then(struct inflight *inflight, void (*finish)(struct object *),
                   struct object *object);

enum inflight_state { INFLIGHT_DONE, INFLIGHT_WAITING, INFLIGHT_RUNNING };

/* Of the commands in every list, the busiest. */
enum inflight_state inflight_state(void);

/* CL_QUEUED down to CL_COMPLETE, or an error. */
cl_int inflight_status(cl_event event);

/* Has the callback thread look again when pocl's event reaches this status. */
void inflight_poke_at(cl_event event, cl_int status);
