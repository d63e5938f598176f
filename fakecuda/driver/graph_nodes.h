/* Adds nodes, and reads and changes their parameters. One function serves every type of node: the
 * call's row says which it is about. */
#pragma once

#include "fakecuda/driver/graph.h"

/* `parameters` is the type's struct; for an event, a child graph or a free, the handle itself. */
int cu_node_add(struct node **result, struct graph *graph, struct node *const *dependencies,
                size_t count, void *parameters);
int cu_node_set(struct node *node, void *parameters);
int cu_executable_node_set(struct graph *executable, struct node *node, void *parameters);
