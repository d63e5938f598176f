/* Decides which sites keep growing. docs/scopes.md gives the rule. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

void growth_add(json_t *list, struct reader *reader);
