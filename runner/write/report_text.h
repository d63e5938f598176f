/* The two parts of a report's text, whether it is of a run, a suite or a sweep: the details, and
 * the summary that follows "decoygpu: PASS: " on the last line. */
#pragma once

#include "runner/util/json.h"

void report_text_print_summary(json_t *report);

/* Both are to be freed. The summary has no line end. */
char *report_text_details(json_t *report);
char *report_text_summary(json_t *report);
