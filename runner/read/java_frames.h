/* Java's frames, as the report shows them. */
#pragma once

#include "runner/util/json.h"

/* `path` has the package's folders, and is empty if the class names no file. `folder` is the
 * process's first working directory. A frame of user code gets "source", as a Python frame does. */
json_t *java_frame_describe(const char *function, const char *path, uint64_t line,
                            const char *folder);

/* The java program's own machine code has an offset. */
static inline bool frame_is_javas(const json_t *frame)
{
    return has_text(frame, MEMBER(module), "java") && !get_value(frame, MEMBER(offset));
}
