/* Waits for pocl's events. pocl's own waits will not do: a signal handler that called exit in one
 * would leave its condition variable stuck, and a constructor could not call linker_help. Callers
 * hold no lock. */
#pragma once

#include "backend/backend.h"

/* CL_QUEUED down to CL_COMPLETE, or an error. */
cl_int backend_event_status(cl_event event);

/* Returns CL_COMPLETE or the event's error. Deferred signals get through if it takes long. */
cl_int backend_wait(cl_event event);

/* Whether any thread is in backend_wait. */
bool backend_is_awaited(void);
