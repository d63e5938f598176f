/* Makes a sweep independent of which thread of a pool ran a task: the sites that differ only
 * outside the task become one. Besides the pools that task_depth knows, it finds a program's own in
 * the clean run's sites. */
#pragma once

#include "runner/util/json.h"

/* A table of the tasks that these sites lie in. */
json_t *pools_find_tasks(json_t *sites);

/* A new stack, without the frames outside its task. */
json_t *pools_trim(const json_t *tasks, json_t *stack);

/* A new list, with one site for all those of a task. That one is "pooled", and its "serial" has the
 * first pass of each caller that came while no other was at work. Other sites may get a
 * "looser" key, which also fits threads that took no part in the clean run. */
json_t *pools_merge(const json_t *tasks, json_t *sites);
