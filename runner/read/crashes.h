/* Puts each crash in the report: its signal, its stack and the last GPU calls before it. */
#pragma once

#include "common/format/crash_format.h"
#include "runner/read/reader.h"
#include "runner/util/json.h"

struct crash {
    struct crash_head head;
    struct crash_frame frames[MOST_CRASH_FRAMES];
    size_t depth;
};

/* False if the file has no whole head. */
bool crash_read(struct crash *crash, int file);

/* After account_add. A process whose own handler kept the stack from us is listed without one. */
void crashes_add(json_t *report, struct crash *crashes, size_t crash_count,
                 const struct reader *readers, size_t reader_count);
