/* Decides which sites keep growing. docs/scopes.md gives the rule. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* Growth cannot show in fewer iterations than these, after the warm-up. */
#define GROWTH_LEAST_RISES 3

void growth_add(json_t *list, struct reader *reader);
