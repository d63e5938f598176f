/* A site is an API call with the stack that made it. This module symbolizes sites for the report.
 */
#pragma once

#include "runner/read/reader.h"
#include "runner/util/json.h"

/* A hash that is equal for sites with the same call and source lines, such as two copies of an
 * unrolled loop's body. */
uint64_t site_key(struct reader *reader, struct site site);

/* The same for a stack of a report. */
uint64_t site_hash_stack(json_t *frames);

/* The scope in which an object was created; NULL for none, and for any other site. */
const char *site_scope(const struct reader *reader, struct site site);

/* For code that belongs to no module. */
json_t *site_nameless_frame(void);

/* A Python or Java frame, from what the ledger has of it. */
json_t *site_script_frame(const char *function, const char *path, uint64_t offset,
                          const char *folder);

/* Whether to stop after naming this many recorded frames. A stack goes on only in search of the
 * user's frames: a recursion that leaks at every level would give a report of quadratic size. */
bool site_has_enough_frames(json_t *stack, size_t named);

/* Sets "call" and "stack". */
void site_describe(json_t *entry, struct reader *reader, struct site site);

/* Sets a member to the site, or to null if there is none. */
void site_set(json_t *entry, struct member key, struct reader *reader, struct site site);

/* Sets "process" and "occurrence". */
void site_describe_process(json_t *entry, const struct reader *reader);

/* Appends the name and build ID of each module in the stacks that were named so far. */
void site_list_modules(json_t *list, const struct reader *reader);

/* Finds or appends the entry of `list` for `key`. `index` maps the keys to the entries. */
json_t *site_entry(json_t *list, struct map *index, uint64_t key);

/* The frame to show when there is room for only one: the innermost of the user's, and of their
 * Python frames if they have any; failing that, the innermost of all. */
json_t *site_user_frame(json_t *stack);
