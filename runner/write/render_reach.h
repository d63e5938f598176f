/* The lines that say whether leaks are lost or kept. */
#pragma once

#include "runner/util/json.h"

/* Nothing for a leak from an assertion, or from a report that an older release saved. */
void render_reach(json_t *leak);

/* One line, if only kept objects failed the run. */
void render_reach_hint(json_t *report);
