/* Applies suppressions to a report. docs/suppressions.md describes them. */
#pragma once

#include "common/util/text.h"
#include "runner/util/json.h"

/* Adds these to the report's "suppressions", moves each finding that they or its process's own
 * cover to "suppressed", and counts it in that entry. */
void suppressions_apply(json_t *report, const struct text_list *suppressions);
