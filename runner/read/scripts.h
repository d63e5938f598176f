/* Python's frames, as the report shows them. */
#pragma once

#include "runner/util/json.h"

/* `folder` is where the process started. A frame of the program's own code, as opposed to an
 * installed package's, gets "source": the text of its line, or its number if that can't be read. */
json_t *scripts_name(const char *function, const char *path, uint64_t line, const char *folder);

static inline bool scripts_is_own(const json_t *frame)
{
    return get_value(frame, MEMBER(source));
}
