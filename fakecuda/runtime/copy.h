/* The runtime's forms of a copy, for the bodies in its table. */
#pragma once

#include "api/cuda_runtime_types.h"
#include "fakecuda/driver/graph_nodes.h"

/* A plain range of bytes. One end may be a variable's host symbol, and then `offset` is into it. */
struct row_copy {
    enum { SYMBOL_IS_ABSENT, SYMBOL_IS_TARGET, SYMBOL_IS_SOURCE } symbol;
    address to, from;
    size_t size, offset;
    unsigned kind;
};

#define ROW(to, from, size, kind) ((struct row_copy){SYMBOL_IS_ABSENT, to, from, size, 0, kind})
#define ROW_TO_SYMBOL(...) ((struct row_copy){SYMBOL_IS_TARGET, __VA_ARGS__})
#define ROW_FROM_SYMBOL(...) ((struct row_copy){SYMBOL_IS_SOURCE, __VA_ARGS__})

/* For a struct runtime_copy. */
extern const struct copy_format runtime_copy_format;

#define RUNTIME_COPY_NODE(given) \
    ((struct node_request){OPERATION_COPY, (void *)(given), .copy_format = &runtime_copy_format})
