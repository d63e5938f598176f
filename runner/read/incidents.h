/* Puts a ledger's misuse, unsupported calls, injected faults and refused allocations in the report.
 */
#pragma once

#include "common/scenario/setup.h"
#include "runner/read/reader.h"
#include "runner/util/json.h"

/* Adds an entry to "faults" for each rule. Call before incidents_add. */
void incidents_add_rules(json_t *report, const struct setup *setup);

void incidents_add(json_t *report, struct reader *reader, const struct setup *setup);
