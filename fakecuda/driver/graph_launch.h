/* Executable graphs: making, updating and launching them. */
#pragma once

#include "fakecuda/driver/graph.h"

/* Gives each node of a copy the parameters of its counterpart in a graph of the same topology. */
int graph_update(struct graph *copy, const struct graph *graph, struct update_result *result);
