/* Walks the findings of a run's report, which has a list for each type, and moves them to other
 * lists, where they don't count for the verdict. */
#pragma once

#include "runner/util/json.h"

/* `type` is "leak", "misuse", "unsupported", "growth", "crash" or "hang". */
typedef void finding_visitor(json_t *finding, const char *type, void *context);
typedef bool finding_test(json_t *finding, const char *type, void *context);

/* Visits all but the indirect leaks, which never decide a verdict. */
void findings_visit(json_t *report, finding_visitor *visit, void *context);

/* Moves each finding that `should_move` accepts to `list`. An indirect leak follows once all that
 * hold it have been moved. */
void findings_move(json_t *report, struct member list, finding_test *should_move, void *context);

/* An indirect leak is an object that the program released, but that a leaked object keeps alive. */
bool finding_is_indirect(const json_t *finding);

/* False for an indirect leak, and for a kept one that `--leaks lost` allows. */
bool finding_counts(const json_t *finding);
