#include "tracker/points.h"

#include "common/util/clock.h"
#include "common/util/map.h"
#include "tracker/interruptions.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static struct map keys, entries; /* by call and stack */
static uint64_t passes[CALL_COUNT], ranks[MAX_RULES];
static pthread_t first_thread;
static bool has_first_thread;

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static const char *text_at(cell_id id)
{
    return id ? ((const struct text_entry *)ledger_at(id))->text : "";
}

/* Folders are left out, since a program may run from a temporary one. */
static uint64_t hash_frame(uint64_t hash, const struct frame *frame)
{
    const struct module_entry *module = ledger_at(frame->module);

    if (frame->function)
        hash = hash_text(hash_text(hash, text_at(frame->function)),
                         text_file_name(text_at(frame->module)));
    else if (frame->module)
        hash = hash_text(hash, *module->build_id ? module->build_id : text_file_name(module->path));
    return hash_mix(hash, frame->offset);
}

static uint64_t key_of(struct call *call)
{
    struct site site = call_site(call);
    uint64_t index = hash_bytes(0, &site, sizeof site), key = map_get(&keys, index);

    if (key)
        return key;
    const struct stack_entry *stack = ledger_at(site.stack);
    key = hash_text(0, catalog_calls[call->id].name);
    for (size_t i = 0; site.stack && i < stack->depth; i++)
        key = hash_frame(key, &stack->frames[i]);
    map_put(&keys, index, key);
    return key;
}

static void record(struct call *call)
{
    uint64_t key = key_of(call);
    cell_id id = (cell_id)map_get(&entries, key);
    bool is_new = !id;

    if (is_new && !(id = ledger_add(sizeof(struct point_entry))))
        return;
    struct point_entry *point = ledger_at(id);
    point->ticks[min_u64(point->passes++, COUNT_OF(point->ticks) - 1)] =
        __atomic_load_n(&process.ledger->recent_count, __ATOMIC_RELAXED);
    if (!is_new)
        return;
    point->site = call_site(call);
    point->key = key;
    point->first_ns = clock_ns();
    ledger_publish(id, ENTRY_POINT);
    if (!map_put(&entries, key, id))
        ledger_internal_error(NO_HOST_MEMORY);
}

void points_note(struct call *call)
{
    if (!has_first_thread)
        first_thread = pthread_self();
    has_first_thread = true;
    process.ledger->has_many_threads |= !pthread_equal(first_thread, pthread_self());
    passes[call->id]++;
    if (process.setup.lists_points && catalog_calls[call->id].errors[0])
        record(call);
}

bool points_is_at(struct call *call, uint64_t site)
{
    uint64_t key = key_of(call);
    return site == key || site == point_key_in(key, process.command);
}

uint64_t points_plain_nth(const struct call *call)
{
    return passes[call->id];
}

/* Each process appends a byte to one file. */
uint64_t points_process_rank(size_t rule)
{
    DEFER_INTERRUPTIONS();
    char path[PATH_MAX];
    int saved_errno = errno;

    if (ranks[rule] || !process.run_folder)
        return max_u64(ranks[rule], 1);
    snprintf(path, sizeof path, "%s/ranks-%zu", process.run_folder, rule);
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (file >= 0 && write(file, "", 1) == 1)
        ranks[rule] = (uint64_t)lseek(file, 0, SEEK_CUR);
    else
        ledger_internal_error("cannot write to the temporary folder: %s", strerror(errno));
    if (file >= 0)
        close(file);
    errno = saved_errno;
    return ranks[rule];
}

void points_forget(void)
{
    map_clear(&keys);
    map_clear(&entries);
    memset(passes, 0, sizeof passes);
    memset(ranks, 0, sizeof ranks);
    has_first_thread = false;
}
