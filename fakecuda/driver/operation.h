/* One piece of work, as a stream carries it out or a graph keeps it. */
#pragma once

#include "fakecuda/driver/context.h"

/* Numbered as the API's node types are. */
enum operation_type {
    OPERATION_LAUNCH,
    OPERATION_COPY,
    OPERATION_FILL,
    OPERATION_HOST,
    OPERATION_GRAPH,
    OPERATION_EMPTY,
    OPERATION_WAIT,
    OPERATION_RECORD,
    OPERATION_ALLOCATE = 10,
    OPERATION_FREE,
    OPERATION_VALUE
};

struct launch {
    struct kernel_parameters given; /* its `arguments` point into the operation's own bytes */
    struct function *function;
    size_t argument_count;
    bool is_cooperative;
    struct kernel_run
        *run; /* once it is issued, until it has been performed; NULL if it is skipped */
};

struct host_call {
    struct host_parameters plain;
    stream_callback with_status; /* in place of the plain one */
    struct stream *handle;
};

struct operation {
    enum operation_type type;
    void *owned_bytes; /* a launch's arguments, or a copy's staged source */
    size_t owned_size;
    int refusal; /* of a free that a rule refused during a capture, and that counts as made */
    union {
        struct launch launch;
        struct copy copy;
        struct fill fill;
        struct host_call host;
        struct graph *graph;
        struct event *event;
        struct allocation_parameters allocation;
        struct value_parameters value;
    };
};

/* False if memory runs out. */
bool operation_copy(struct operation *copy, const struct operation *original);
void operation_clear(struct operation *operation);

/* A copy, a fill, or a wait for or a write of a value. */
static inline bool operation_uses_memory(const struct operation *operation)
{
    return operation->type == OPERATION_COPY || operation->type == OPERATION_FILL ||
           operation->type == OPERATION_VALUE;
}

/* Whether the memory that it works on is still there. */
int operation_check(const struct operation *operation);

/* Whether it is no wait for a value, or that value has come. */
bool operation_is_ready(const struct operation *operation);

/* Does what the device would do, for all but a kernel or a host function. Everything else happens
 * when an operation is issued. False if its memory is gone, which is a sticky error. */
bool operation_perform(const struct operation *operation, struct context *context);

/* How far it moves its device's clock. */
uint64_t operation_duration_ns(const struct operation *operation);
