/* The text form of one entry of a report. */
#pragma once

#include "runner/util/print.h"

typedef void entry_renderer(json_t *report, json_t *entry);

/* For one type of finding, "abandoned", "fault" or "out_of_memory". */
entry_renderer *render_choose(const char *type);
