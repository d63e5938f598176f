/* What the gate and the trace know about an entry point, from its row in an api/ table. Constant
 * data, with no pointers, so that thousands of them need no relocations. */
#pragma once

#include "api/catalog.h"

#include <stdint.h>

/* api/table_begin.h explains them. */
enum parameter_role {
    ROLE_NONE, /* also ends the list */
    ROLE_UNREAD,
    ROLE_INPUT,
    ROLE_FLAGS,
    ROLE_KERNEL,
    ROLE_OUTPUT,
    ROLE_ADDRESS,
    ROLE_ADDRESS_OUTPUT,
    ROLE_STREAM,
    ROLE_DEVICE
};

enum argument_type {
    ARGUMENT_POINTER, /* or a handle */
    ARGUMENT_INT,
    ARGUMENT_LONG,
    ARGUMENT_BYTE,
    ARGUMENT_SHORT,
    ARGUMENT_UNSIGNED,
    ARGUMENT_SIZE,
    ARGUMENT_FLOAT,
    ARGUMENT_DOUBLE,
    ARGUMENT_STRING,
    ARGUMENT_DIM3,
    ARGUMENT_EXTENT,
    ARGUMENT_LOCATION,
    ARGUMENT_PITCHED
};

struct api_parameter {
    char name[30];
    uint8_t role, type;
};

struct signature {
    enum call_id call;
    uint16_t traits;
    bool is_per_thread; /* its default stream is the calling thread's, not the legacy one */
    struct api_parameter parameters[];
};
