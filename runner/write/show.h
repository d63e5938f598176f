/* Prints a report of any kind: a run's, a suite's, a sweep's or a memory search's. */
#pragma once

#include "runner/util/json.h"

void show_report(json_t *report);

/* For `decoygpu test`, which shows each of "scenarios" as it ends. */
void show_scenario(json_t *entry);

/* Any annotations for the CI, and the last line. */
void show_ending(json_t *report);
