#include "runner/read/work.h"

void work_add(json_t *table, const struct reader *reader)
{
    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_WORK));) {
        const struct work_entry *work = reader_at(reader, id);
        json_t *name = text_value(reader_text(reader, work->kernel));
        if (!json_object_get(table, string_of(name)))
            json_object_set_new(table, string_of(name), json_object());
        json_t *sums = json_object_get(table, string_of(name));
        add_number(sums, MEMBER(launches), work->launches);
        add_number(sums, MEMBER(threads), work->threads);
        json_decref(name);
    }
}
