/* Crashes and hangs as findings. A plain run tells of them by its exit status; a sweep compares,
 * suppresses and groups them as it does leaks. */
#pragma once

#include "runner/judge/verdict.h"
#include "runner/util/json.h"

#define NOTE_UNCAUGHT "an exception was not caught"

/* Sets "new_crashes" and "new_hangs". A hung run's leaks are dropped, since it never got to release
 * anything. `fault` is the site of the call that was made to fail, or NULL. */
void fatal_findings_add(json_t *report, json_t *fault, struct outcome outcome);
