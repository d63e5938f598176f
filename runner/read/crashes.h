/* Puts each crash in the report: its signal, its stack and the last GPU calls before it. */
#pragma once

#include "common/format/crash_format.h"
#include "runner/read/reader.h"
#include "runner/util/json.h"

struct crash {
    struct crash_head head;
    json_t *stack;
};

/* False if the file is too short for its header. */
bool crash_read(struct crash *crash, int file);

/* Call after account_add. Takes the crashes' stacks. A process that handled the signal itself is
 * listed without one. */
void crashes_add(json_t *report, struct crash *crashes, size_t crash_count,
                 const struct reader *readers, size_t reader_count);
