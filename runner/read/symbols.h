/* Names an address of an executable or library from its file: DWARF if there is any, then the
 * symbol table, then only the offset. Files stay open, and answers are kept. */
#pragma once

#include "runner/util/json.h"

/* The frames at that address, innermost first: more than one if calls were inlined. A file whose
 * build id has changed is not read. The list is borrowed. */
json_t *symbols_name(const char *path, const char *build_id, uint64_t offset);
