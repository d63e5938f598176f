/* The text form of what `sweep --list` found. It fits a screen; the JSON has every point. */
#pragma once

#include "runner/util/json.h"

void render_listing(json_t *report);

/* Ends the last line with how many points there are, and the time to expect. */
void render_listing_summary(json_t *report);
