/* The gate of the CUDA driver, the runtime and NVML. It counts a call, checks what the call's row
 * in its API's table asks for, injects faults, and then calls the row's function with the program's
 * own arguments. A function can so serve several symbols, of the driver and the runtime alike.
 *
 * Those functions are named cu_, rt_ and nvml_, and like most helpers return 0 or the API's error.
 * They run under the CUDA lock, which guards everything in fakecuda/. It is taken before the core
 * lock, and never held while the program's code runs. */
#pragma once

#include "api/cuda_driver_types.h"
#include "api/cuda_errors.h"
#include "tracker/fault.h"
#include "tracker/incident.h"
#include "tracker/object.h"

#include <pthread.h>

/* Only assembly refers to most entry points. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum trait {
    ANYTIME = 0,
    STARTED = 1 << 0,              /* the driver is initialised; the runtime sees to that itself */
    IN_CONTEXT = STARTED | 1 << 1, /* a sound context is current; likewise */
    UNSAFE = 1 << 2,               /* forbidden during a stream capture that is not relaxed */
    RAW = 1 << 3,                  /* the result is a value, not an error */
    QUIET = 1 << 4,                /* a compiler's hook, which is no use of the GPU */
    ASYNC = 1 << 5,                /* a copy or a fill that has a stream as its last argument */
    OWN_GATE = 1 << 6,             /* it has something to undo if a fault strikes */
    TRANSLATED = 1 << 7, /* a runtime call that passes on a copy in the form of the driver */
    DEVICE_SHIFT = 8,
    NODE_SHIFT = 12,
};

/* The argument, from 0, that is the device's ordinal; and the type of graph node that it is about.
 */
#define ON_DEVICE(position) (((position) + 1) << DEVICE_SHIFT)
#define NODE(type) (OPERATION_##type << NODE_SHIFT)

struct symbol {
    enum call_id call;
    int version; /* the driver's first with this symbol; or the only runtime that has it, or 0 */
    const char *suffix;
};

struct entry_state {
    struct call call;
    const struct symbol *symbol;
    unsigned traits;
    int runtime_version; /* 12 or 13 in a call to the runtime, otherwise 0 */
    int refusal;         /* what a release is to return, though it counts as made */
    bool gated;
};

#define RUNTIME_VERSION (entry->runtime_version == 12 ? 12090 : 13000)

extern _Thread_local struct entry_state *entry; /* NULL outside a call */
extern const struct symbol entry_symbols[];
extern const char entry_stubs[];

uintptr_t entry_dispatch(unsigned number, const uintptr_t *registers, const uintptr_t *stack);

/* The fault gate. A call that allocates or moves memory passes it once it knows how much. */
int entry_gate(device_set devices, uint64_t bytes);

bool entry_has_suffix(const char *part);

/* Reports the call as unsupported, and returns the error for that. `note` may be NULL. */
int entry_unsupported(const char *note);

static inline void entry_misuse(enum misuse misuse, const struct object *object)
{
    incident_report_misuse(&entry->call, misuse, object);
}

/* The core's objects, for the current call. */
static inline void *entry_find(struct object_type *type, const void *handle)
{
    return object_find(&entry->call, type, handle);
}

/* NULL if a limit or the host refuses. */
static inline void *entry_reserve(struct object_plan plan)
{
    return object_reserve(&entry->call, &plan, &(int){0});
}

static inline void entry_publish(struct object *object)
{
    object_publish(&entry->call, object);
}

/* The program's release. Returns the call's refusal, if it has one. */
int entry_release(struct object *object);

/* Ends a hidden object. */
static inline void entry_drop(struct object *object)
{
    object_release(&entry->call, object, false);
}

extern pthread_mutex_t entry_lock;

/* Outputs that CUDA lets the program leave out. */
#define PUT(output, value) ((output) ? (void)(*(output) = (value)) : (void)0)

/* For a call whose whole job is one answer. */
#define REPLY(output, value) ((output) ? (*(output) = (value), 0) : CUDA_ERROR_INVALID_VALUE)
