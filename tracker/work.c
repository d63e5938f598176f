#include "tracker/work.h"

#include "common/util/map.h"
#include "tracker/ledger.h"
#include "tracker/process.h"

static struct map entries; /* by the kernel's name */

static cell_id find_entry(const char *kernel)
{
    uint64_t key = hash_bytes(0, kernel, strlen(kernel));
    cell_id id = (cell_id)map_get(&entries, key);

    if (id || !(id = ledger_add(sizeof(struct work_entry))))
        return id;
    ((struct work_entry *)ledger_at(id))->kernel = ledger_add_text(kernel);
    ledger_publish(id, ENTRY_WORK);
    if (!map_put(&entries, key, id))
        ledger_internal_error(NO_HOST_MEMORY);
    return id;
}

void work_note(const char *kernel, uint64_t threads)
{
    process_lock();
    cell_id id = find_entry(kernel);
    if (id) {
        struct work_entry *work = ledger_at(id);
        work->launches++;
        work->threads += min_u64(threads, UINT64_MAX - work->threads);
    }
    process_unlock();
}

void work_forget(void)
{
    map_clear(&entries);
}
