/* User objects: the program's own resources, which graphs keep alive. The ledger follows the
 * program's references, and a graph's only put off the destructor. */
#pragma once

#include "fakecuda/driver/graph.h"

int user_objects_share(struct graph *copy, const struct graph *original);
void user_objects_let_go(struct graph *graph);

/* Keeps a graph's until the stream's work is done. */
void user_objects_keep(const struct graph *graph, struct stream *stream);
