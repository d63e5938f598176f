/* Tells the user's frames from those of libraries: the system's, third parties', and the code that
 * their headers put in the program. */
#pragma once

#include "runner/util/json.h"

/* Whether a frame of a report is in the user's own code. */
bool frame_is_users(const json_t *frame);

/* What only the symbolizer knows of a frame of machine code; a report has no such paths. */
struct frame_origin {
    const char *module;
    const char *file, *compile_folder; /* NULL without debug information */
};

/* Sets "library" in a named frame that is not the user's. */
void frame_classify(json_t *frame, struct frame_origin origin);
