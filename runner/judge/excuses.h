/* Takes findings out of the verdict. They stay in the report, in a list of their own. */
#pragma once

#include "runner/util/json.h"

/* `type` is "leak", "misuse", "unsupported", "growth", "crash" or "hang". */
typedef void finding_visitor(json_t *finding, const char *type, void *context);
typedef bool finding_test(json_t *finding, const char *type, void *context);

/* Visits all but the indirect leaks, which never decide a verdict. */
void excuses_visit(json_t *report, finding_visitor *visit, void *context);

/* Moves those that pass the test to the named list, with the indirect leaks that only they hold. */
void excuses_move(json_t *report, struct member list, finding_test *is_excused, void *context);

bool finding_is_indirect(const json_t *finding);
