/* How a call says which type of graph node it is about. One function then adds, reads or changes
 * nodes of every type. */
#pragma once

#include "fakecuda/driver/graph.h"

/* Another library's struct for a copy, in place of the driver's. */
struct copy_format {
    int (*read)(const void *parameters, struct copy *copy);
    void (*write)(const struct copy *copy, void *parameters);
};

struct node_request {
    enum operation_type type;
    void *parameters; /* the type's struct; for an event, a child graph or a free, the handle */
    bool has_kernel_handle;                /* it is a struct kernel_parameters_v2 */
    const struct copy_format *copy_format; /* NULL for the driver's */
};

#define NODE(type, given) ((struct node_request){OPERATION_##type, (void *)(given)})
#define KERNEL_NODE_V2(given) ((struct node_request){OPERATION_LAUNCH, (void *)(given), true})
