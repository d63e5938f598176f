/* The text form of a report, made from the JSON form alone. It goes to the standard error. */
#pragma once

#include "report/json.h"

/* For a test: the findings, then the faults and refusals that may have led to them. */
void render_assertion(json_t *report);

/* Everything but the last line. */
void render_details(json_t *report);

/* The rest of a line that says why the run passed or failed. */
void render_summary(json_t *report);

void render_report(json_t *report);

/* For `decoygpu test`: one of "scenarios", and the last line. */
void render_scenario(json_t *entry);
void render_scenario_total(json_t *report);
