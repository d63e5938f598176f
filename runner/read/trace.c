#include "runner/read/trace.h"

#include "runner/read/account.h"
#include "runner/util/output.h"

struct traced {
    const struct reader *readers;
    size_t count;
    bool names_processes;
};

static bool write_lines(FILE *file, void *content)
{
    const struct traced *traced = content;

    for (size_t i = 0; i < traced->count; i++) {
        const struct reader *reader = &traced->readers[i];
        if (traced->names_processes && reader_has_calls(reader)) {
            fputs("# ", file);
            for (const char *at = reader->command; *at; at++)
                fputc((unsigned char)*at < ' ' ? ' ' : *at, file);
            fprintf(file, " (occurrence %u)\n", reader->occurrence);
        }
        for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_TRACE));)
            fprintf(file, "%s\n", reader_text(reader, id));
    }
    return true;
}

void trace_write(json_t *report, const char *path, const struct reader *readers, size_t count)
{
    struct traced traced = {readers, count,
                            json_array_size(get_value(report, MEMBER(processes))) > 1};
    struct problem problem;

    if (path && output_write(path, write_lines, &traced, &problem) < 0)
        account_add_error(report, problem.text);
}
