/* The suppressions in force in one process, and which of them covers a finding.
 * docs/suppressions.md has the rules. Sets and the texts that they return last to the end. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* From a list of "TYPE:PATTERN". Equal lists give the same set. */
struct suppression_set *suppression_set_of(json_t *texts);

/* The list that a ledger holds: the run's, and then its process's own. */
json_t *suppression_set_read(const struct reader *reader);

/* The suppression that covers a finding of a report, or NULL. */
const char *suppression_set_find(struct suppression_set *set, json_t *finding, const char *type);

/* The same for one leaked object. Objects with different answers must not share a group, since a
 * group is judged by the history of one. */
const char *suppression_set_find_object(struct reader *reader, const struct object_entry *object);
