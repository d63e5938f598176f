/* Where things happened, as the report shows it: the process, the call and the named stack. */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* Equal for two sites that read the same, such as two copies of an unrolled loop's body. */
uint64_t site_key(struct reader *reader, struct site site);

/* NULL for none. Only the site of an object's creation has one. */
const char *site_scope(const struct reader *reader, struct site site);

/* For code that belongs to no module. */
json_t *site_nameless_frame(void);

/* Sets "call" and "stack". */
void site_describe(json_t *entry, struct reader *reader, struct site site);

/* Sets a member to the site, or to null if there is none. */
void site_set(json_t *entry, struct member key, struct reader *reader, struct site site);

/* Sets "process" and "occurrence". */
void site_describe_process(json_t *entry, const struct reader *reader);

/* The entry of `list` that `index` has under `key`, or else a new, empty one. */
json_t *site_entry(json_t *list, struct map *index, uint64_t key);

/* The frame to show when there is room for only one: the innermost, or in Python the innermost
 * outside any installed package. */
json_t *site_user_frame(json_t *stack);
