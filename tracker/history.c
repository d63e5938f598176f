#include "tracker/history.h"

#include "tracker/ledger.h"

#define MOST_PIECES 16

void history_add(cell_id *first, struct site site, int change)
{
    cell_id *link = first;

    for (size_t piece = 1; piece <= MOST_PIECES; piece++) {
        if (!*link) {
            cell_id id = ledger_add(sizeof(struct history_entry));
            if (!id)
                return;
            ledger_publish(id, ENTRY_HISTORY);
            *link = id;
        }
        struct history_entry *entry = ledger_at(*link);
        if (piece == MOST_PIECES)
            site.stack =
                0; /* all further sites share the last piece, so that the sum stays right */
        for (struct reference_change *slot = entry->changes;
             slot < entry->changes + COUNT_OF(entry->changes); slot++) {
            if (!slot->change ||
                (slot->site.stack == site.stack && (slot->change > 0) == (change > 0))) {
                slot->site = site;
                slot->change += change;
                return;
            }
        }
        link = &entry->next;
    }
}

void history_remove(cell_id first)
{
    while (first) {
        cell_id next = ((struct history_entry *)ledger_at(first))->next;
        ledger_remove(first);
        first = next;
    }
}
