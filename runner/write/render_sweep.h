/* The text form of a sweep's report, and of a memory search's. */
#pragma once

#include "runner/util/json.h"

/* As render_details and render_summary do for a run. */
void render_sweep_details(json_t *report);
void render_sweep_summary(json_t *report);

/* A copy of the clean run's report, without the warnings that the sweep's repeats. */
json_t *render_sweep_clean(json_t *report);

/* In full; render_sweep_details shortens findings to fit a screen. */
void render_sweep_finding(json_t *report, json_t *finding);

/* One of "runs", with no line end: "pass 2 of 9 of clFinish in main (main.c:7)". */
void render_sweep_point(json_t *report, json_t *run);
