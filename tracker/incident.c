#include "tracker/incident.h"

#include "common/util/array.h"
#include "common/util/map.h"
#include "tracker/budget.h"
#include "tracker/marks.h"
#include "tracker/object.h"
#include "tracker/points.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_HOLDERS 1024
#define LONGEST_LOG 16384

static struct map incidents;

/* Returns the entry only the first time, for its details. */
static struct incident_entry *count(struct call *call, struct incident_identity identity,
                                    const char *note)
{
    identity.site = call_site(call);
    uint64_t key = incident_key(&identity);
    cell_id id = (cell_id)map_get(&incidents, key);

    if (id) {
        struct incident_entry *known = ledger_at(id);
        known->count++;
        marks_tally(id);
        return NULL;
    }
    id = ledger_add(sizeof(struct incident_entry));
    if (!id)
        return NULL;
    struct incident_entry *entry = ledger_at(id);
    entry->identity = identity;
    entry->key = key;
    entry->note = note ? ledger_add_text(note) : 0;
    entry->count = 1;
    marks_tally(id);
    entry->ordinal = call->ordinal;
    entry->tick = __atomic_load_n(&process.ledger->recent_count, __ATOMIC_RELAXED);
    entry->plain_nth = points_plain_nth(call);
    ledger_publish(id, ENTRY_INCIDENT);
    __atomic_add_fetch(&process.ledger->incident_count, 1, __ATOMIC_RELEASE);
    map_put(&incidents, key, id);
    return entry;
}

static void count_misuse(struct call *call, enum misuse misuse, const struct object *object,
                         const char *note)
{
    struct incident_identity identity = {
        .type = INCIDENT_MISUSE, .detail = misuse, .kind = object ? object->kind : KIND_COUNT};
    bool is_known = object && !object_is_inherited(object);

    if (is_known) {
        identity.created = object->created;
        identity.released = object->references ? (struct site){0} : object->released;
    }
    struct incident_entry *entry = count(call, identity, note);
    if (entry && is_known)
        entry->object = object->id;
}

void incident_misuse(struct call *call, enum misuse misuse, const struct object *object)
{
    count_misuse(call, misuse, object, NULL);
}

void incident_fault(struct call *call, enum incident_type type, uint32_t rule, int error)
{
    struct incident_entry *entry = count(
        call, (struct incident_identity){.type = type, .detail = rule, .kind = KIND_COUNT}, NULL);

    if (entry)
        entry->error = error;
}

static int by_weight(const void *left, const void *right)
{
    const struct holder *a = left, *b = right;

    if (a->bytes != b->bytes)
        return a->bytes < b->bytes ? 1 : -1;
    return a->count != b->count ? (a->count < b->count ? 1 : -1)
                                : memcmp(&a->created, &b->created, sizeof a->created);
}

/* Sums by creation site. `kind` is KIND_COUNT to take whatever is charged to the device. */
static size_t gather_holders(enum kind kind, unsigned device, struct holder **result)
{
    struct map positions = {0};
    struct holder *holders = NULL;
    size_t count = 0, room = 0;

    for (cell_id id = ledger_next(0, ENTRY_OBJECT); id; id = ledger_next(id, ENTRY_OBJECT)) {
        const struct object_entry *object = ledger_at(id);
        device_set on = kind == KIND_COUNT     ? (object->swept_call ? 0 : object->charged)
                        : object->kind == kind ? object->devices
                                               : 0;
        if (!(on & DEVICE_BIT(device)))
            continue;
        struct site created = {stack_without_scope(object->created.stack), object->created.call};
        uint64_t key = hash_bytes(object->kind, &created, sizeof created);
        uint64_t position = map_get(&positions, key);
        if (!position) {
            if (!array_reserve(&holders, &room, count + 1, sizeof *holders) ||
                !map_put(&positions, key, count + 1))
                break;
            holders[count] = (struct holder){.created = created, .kind = object->kind};
            position = ++count;
        }
        if (holders) {
            holders[position - 1].count++;
            holders[position - 1].bytes += object->bytes;
        }
    }
    map_clear(&positions);
    *result = holders;
    return count;
}

static cell_id record_holders(enum kind kind, unsigned device)
{
    struct holder *holders;
    size_t found = gather_holders(kind, device, &holders), kept = min_u64(found, MOST_HOLDERS);
    cell_id id = found ? ledger_add(sizeof(struct holders_entry) + kept * sizeof *holders) : 0;

    if (id) {
        struct holders_entry *entry = ledger_at(id);
        qsort(holders, found, sizeof *holders, by_weight);
        entry->count = (uint32_t)kept;
        memcpy(entry->holders, holders, kept * sizeof *holders);
        ledger_publish(id, ENTRY_HOLDERS);
    }
    free(holders);
    return id;
}

void incident_shortage(struct call *call, enum shortage shortage, enum kind kind, unsigned device,
                       uint64_t bytes)
{
    struct incident_entry *entry = count(
        call,
        (struct incident_identity){
            .type = INCIDENT_OUT_OF_MEMORY, .detail = shortage, .kind = kind, .device = device},
        NULL);

    if (!entry)
        return;
    const struct device_spec *spec = &process.setup.devices[device];
    const uint64_t limits[SHORTAGE_COUNT] = {spec->memory - spec->reserved, device_max_alloc(spec),
                                             spec->limits[kind]};
    entry->limit = limits[shortage];
    entry->bytes = bytes;
    entry->used = budget_used(device);
    if (shortage != SHORT_OF_MAX_ALLOC)
        entry->holders = record_holders(shortage == SHORT_OF_OBJECTS ? kind : KIND_COUNT, device);
}

void incident_forget(void)
{
    map_clear(&incidents);
}

void incident_report_misuse(struct call *call, enum misuse misuse, const struct object *object)
{
    incident_explain_misuse(call, misuse, object, NULL);
}

void incident_explain_misuse(struct call *call, enum misuse misuse, const struct object *object,
                             const char *note)
{
    process_lock();
    count_misuse(call, misuse, object, note);
    process_unlock();
}

void incident_report_unsupported(struct call *call, const char *note)
{
    process_lock();
    count(call, (struct incident_identity){.type = INCIDENT_UNSUPPORTED, .kind = KIND_COUNT}, note);
    process_unlock();
}

void incident_report_failed_build(struct call *call, const char *log)
{
    static char start[LONGEST_LOG];

    process_lock();
    snprintf(start, sizeof start, "%s", log);
    count(call,
          (struct incident_identity){
              .type = INCIDENT_FAILED_BUILD, .detail = ledger_add_text(start), .kind = KIND_COUNT},
          NULL);
    process_unlock();
}

void incident_report_fork(struct call *call, enum call_id starter, const struct kept_stack *started)
{
    process_lock();
    count(call,
          (struct incident_identity){.type = INCIDENT_MISUSE,
                                     .detail = MISUSE_USE_AFTER_FORK,
                                     .kind = KIND_COUNT,
                                     .created = {stack_record_kept(started), starter}},
          NULL);
    process_unlock();
}
