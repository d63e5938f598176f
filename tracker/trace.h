/* The log of calls that --trace asks for. It is kept in the ledger, so it survives a crash. A line
 * belongs to its thread, and recording it takes the tracker lock. */
#pragma once

#include "tracker/object.h"

struct trace_line {
    char text[2048];
    size_t length;
};

/* What does not fit is cut. */
void trace_put(struct trace_line *line, const char *format, ...) PRINTF_LIKE(2, 3);

/* In quotes; `text` may be NULL. */
void trace_put_string(struct trace_line *line, const char *text);

/* "cl.buffer#3". */
void trace_put_object(struct trace_line *line, enum kind kind, uint64_t id);
void trace_put_error(struct trace_line *line, enum api api, int error);

/* Takes the tracker lock. */
void trace_record(const struct trace_line *line);
