/* Tells which frames of a finding are its cause. The others only say who called the faulty
 * function, and would make one bug many findings. */
#pragma once

#include "runner/util/json.h"

/* Mixes the cause's frames into `hash`. `stack` is the finding's, and `fault` the failed call's,
 * both without what lies outside a task. `sites` are the clean run's. */
uint64_t causes_hash(uint64_t hash, json_t *stack, json_t *fault, bool fault_is_in_task,
                     json_t *sites);
