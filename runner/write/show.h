/* Prints a report of any kind: a run's, a suite's, a sweep's or a memory search's. */
#pragma once

#include "runner/util/json.h"

void show_report(json_t *report);

/* For `decoygpu test`, which shows each of "scenarios" as it ends. */
void show_scenario(json_t *entry);

/* Any annotations for the CI, and the last line. */
void show_ending(json_t *report);

/* The rest of that line. It fits print_to_text, and ignores `unused`. */
void show_summary(json_t *report, json_t *unused);
