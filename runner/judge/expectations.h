/* Compares a report with a scenario's `expect`. */
#pragma once

#include "common/scenario/expect.h"
#include "runner/util/json.h"

/* Fills "unmet", and adds a reason to fail for those and for each kind of finding that nothing
 * expects. */
void expectations_check(json_t *report, const struct expect *expect, uint64_t warm_up);

/* For a command that exited with 0 when it should not have. */
void expectations_miss_exit(json_t *report, const struct expect *expect);

/* The list of the report that this part of `expect` is about. */
struct member expectations_list(enum expect_list id);
