/* The text form of a run's report, made from the JSON form alone. It goes to the standard error. */
#pragma once

#include "runner/write/render_entry.h"

/* For a failed assertion: the findings, then the faults and refused allocations that may have led
 * to them. */
void render_assertion(json_t *report);

/* Everything but the last line. */
void render_details(json_t *report);

/* Of those, only why a pass may prove less than it seems to. */
void render_caveats(json_t *report);

/* Ends a line with why the run passed or failed. */
void render_summary(json_t *report);

/* A list of messages, each under this heading. */
void render_texts(json_t *report, struct member key, enum colour colour, const char *word);

/* If only `most` of a list's `count` entries were shown, says where to find the others. */
void render_rest(size_t count, size_t most, struct member key);
