/* Applies suppressions to a report. docs/suppressions.md describes them. */
#pragma once

#include "common/util/text.h"
#include "runner/util/json.h"

/* Adds these to the report's "suppressions", moves each finding that any entry there matches to
 * "suppressed", and counts the matches in that entry. */
void suppressions_apply(json_t *report, const struct text_list *suppressions);
