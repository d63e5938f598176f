/* Tells whether a run on a smaller card did less there than the clean run did on the whole one, as
 * a program does that catches a failure and goes on with the CPU. */
#pragma once

#include "runner/util/json.h"

/* Whether the clean run launched a kernel or asked for device memory at all. */
bool fallback_can_tell(json_t *clean);

/* What the run left undone, to be freed; NULL if it did all the work, in tiles or otherwise. */
char *fallback_describe(json_t *clean, json_t *report);
