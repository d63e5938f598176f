#include "runner/read/crashes.h"

#include "common/util/locate.h"
#include "common/util/signals.h"
#include "common/util/text.h"
#include "runner/read/sites.h"
#include "runner/read/symbols.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_startup_code(const json_t *frame)
{
    return text_starts_with(get_text(frame, MEMBER(module)), "libc.so") ||
           strcmp(get_text(frame, MEMBER(module)), HOST_LIBRARY) == 0 ||
           strcmp(get_text(frame, MEMBER(function)), "_start") == 0;
}

static void read_stack(json_t *stack, int file)
{
    struct crash_frame frame;

    for (size_t i = 0; i < MOST_CRASH_FRAMES && !site_has_enough_frames(stack, i) &&
                       read(file, &frame, sizeof frame) == sizeof frame;
         i++) {
        frame.path[sizeof frame.path - 1] = '\0';
        if (*frame.path)
            json_array_extend(stack, symbols_name(frame.path, "", frame.offset));
        else
            json_array_append_new(stack, site_nameless_frame());
    }
    size_t depth = json_array_size(stack);
    /* In a stripped program _start has no name. */
    if (depth > 2 && text_starts_with(get_text(json_array_get(stack, depth - 2), MEMBER(function)),
                                      "__libc_start"))
        json_array_remove(stack, depth - 1);
    for (size_t last = json_array_size(stack);
         last-- > 1 && is_startup_code(json_array_get(stack, last));)
        json_array_remove(stack, last);
}

bool crash_read(struct crash *crash, int file)
{
    if (read(file, &crash->head, sizeof crash->head) != sizeof crash->head)
        return false;
    crash->head.command[sizeof crash->head.command - 1] = '\0';
    crash->stack = json_array();
    read_stack(crash->stack, file);
    return true;
}

static void describe(json_t *entry, int signal, const struct crash *crash,
                     const struct reader *reader)
{
    set_text(entry, MEMBER(signal), signal_name(signal).text);
    if (reader) {
        site_describe_process(entry, reader);
    } else {
        set_text(entry, MEMBER(process), crash->head.command);
        set_value(entry, MEMBER(occurrence), json_null());
    }
    set_value(entry, MEMBER(stack), crash ? json_incref(crash->stack) : json_array());
    json_t *calls = set_list(entry, MEMBER(last_calls));
    uint32_t count = reader ? reader->header->recent_count : 0;
    for (uint32_t i = count - (uint32_t)min_u64(count, RECENT_CALLS); i != count; i++)
        if (reader->header->recent_calls[i % RECENT_CALLS] < CALL_COUNT)
            append_text(calls, "%s",
                        catalog_calls[reader->header->recent_calls[i % RECENT_CALLS]].name);
}

static int by_command_and_start(const void *left, const void *right)
{
    const struct crash_head *a = left, *b = right;
    int order = strcmp(a->command, b->command);

    if (!order)
        order = (a->start_ticks > b->start_ticks) - (a->start_ticks < b->start_ticks);
    return order ? order : (a->pid > b->pid) - (a->pid < b->pid);
}

static bool is_crash_signal(int signal)
{
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        if (crash_signals[i] == signal)
            return true;
    return false;
}

void crashes_add(json_t *report, struct crash *crashes, size_t crash_count,
                 const struct reader *readers, size_t reader_count)
{
    json_t *list = get_value(report, MEMBER(crashes));

    if (crash_count)
        qsort(crashes, crash_count, sizeof *crashes, by_command_and_start);
    for (size_t i = 0; i < reader_count; i++) {
        const struct ledger_life *life = &readers[i].header->life;
        struct crash *own = NULL;
        if (life->ending == ENDING_EXEC || !reader_has_calls(&readers[i]))
            continue;
        for (size_t j = 0; j < crash_count; j++)
            if (crashes[j].head.pid == life->pid &&
                crashes[j].head.start_ticks == life->start_ticks)
                own = &crashes[j];
        if (own || is_crash_signal(life->signal))
            describe(append_object(list), own ? own->head.signal : life->signal, own, &readers[i]);
        if (own)
            own->head.pid = 0;
    }
    for (size_t i = 0; i < crash_count; i++)
        if (crashes[i].head.pid)
            describe(append_object(list), crashes[i].head.signal, &crashes[i], NULL);
    for (size_t i = 0; i < crash_count; i++)
        json_decref(crashes[i].stack);
}
