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

/* False if the file is too short for its header. */
bool crash_read(struct crash *crash, int file);

/* Call after account_add. A process that handled the signal itself is listed without a stack. */
void crashes_add(json_t *report, struct crash *crashes, size_t crash_count,
                 const struct reader *readers, size_t reader_count);
