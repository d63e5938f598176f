#include "tracker/trace.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

void trace_put(struct trace_line *line, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length =
        vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    line->length = min_u64(line->length + (size_t)(length < 0 ? 0 : length), sizeof line->text - 1);
}

void trace_put_string(struct trace_line *line, const char *text)
{
    if (!text) {
        trace_put(line, "NULL");
        return;
    }
    trace_put(line, "\"");
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            trace_put(line, "\\x%02x", *text);
        else
            trace_put(line, "%c", *text);
    trace_put(line, "\"");
}

void trace_put_object(struct trace_line *line, enum kind kind, uint64_t id)
{
    trace_put(line, "%s#%" PRIu64, catalog_kinds[kind].name, id);
}

void trace_put_error(struct trace_line *line, enum api api, int error)
{
    const char *name = error ? catalog_error_name(api, error) : "success";

    if (name)
        trace_put(line, "%s", name);
    else
        trace_put(line, "%d", error);
}

void trace_record(const struct trace_line *line)
{
    process_lock();
    /* An entry of one cell might fill an earlier gap, and so be out of order. */
    cell_id id = ledger_add(max_u64(sizeof(struct text_entry) + line->length + 1, CELL_SIZE + 1));
    if (id) {
        memcpy(((struct text_entry *)ledger_at(id))->text, line->text, line->length);
        ledger_publish(id, ENTRY_TRACE);
    }
    process_unlock();
}
