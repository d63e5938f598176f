#include "tracker/growth.h"

#include "common/util/array.h"
#include "common/util/map.h"
#include "tracker/process.h"
#include "tracker/scope.h"

struct watched {
    const struct population *population;
    cell_id entry;
};

struct loop {
    uint64_t key, iterations;
    struct watched *sites;
    size_t site_count, site_room;
    char name[];
};

static struct map loops, populations, series;
static struct loop *last_ended;

struct loop *growth_find_loop(const char *name)
{
    size_t size = strlen(name) + 1;
    uint64_t key = hash_bytes(0, name, size);
    struct loop *loop = (struct loop *)(uintptr_t)map_get(&loops, key);

    if (loop)
        return loop;
    loop = calloc(1, sizeof *loop + size);
    if (!loop || !map_put(&loops, key, (uintptr_t)loop)) {
        free(loop);
        return NULL;
    }
    loop->key = key;
    memcpy(loop->name, name, size);
    return loop;
}

/* When every range is in use, neighbours are merged in pairs to make room. */
static void add_to_ranges(struct growth_entry *entry, uint32_t count)
{
    if (entry->samples == GROWTH_RANGES * entry->range_width) {
        for (size_t i = 0; i < GROWTH_RANGES / 2; i++) {
            struct count_range a = entry->ranges[2 * i], b = entry->ranges[2 * i + 1];
            entry->ranges[i] = (struct count_range){(uint32_t)min_u64(a.least, b.least),
                                                    (uint32_t)max_u64(a.most, b.most)};
        }
        entry->range_width *= 2;
    }
    struct count_range *range = &entry->ranges[entry->samples / entry->range_width % GROWTH_RANGES];
    bool is_new = entry->samples % entry->range_width == 0;
    range->least = is_new || count < range->least ? count : range->least;
    range->most = is_new || count > range->most ? count : range->most;
}

static void sample(struct growth_entry *entry, const struct population *now)
{
    if (!entry->samples) {
        entry->first_count = entry->highest = now->count;
        entry->first_bytes = now->bytes;
    } else if (now->count > entry->highest) {
        if (entry->rises++)
            entry->longest_pause = max_u64(entry->longest_pause, entry->samples - entry->last_rise);
        else
            entry->first_rise = entry->samples;
        entry->last_rise = entry->samples;
        entry->highest = now->count;
    }
    entry->last_count = now->count;
    entry->last_bytes = now->bytes;
    add_to_ranges(entry, (uint32_t)min_u64(now->count, UINT32_MAX));
    entry->samples++;
}

static void end_iteration(struct loop *loop)
{
    if (!loop)
        return;
    last_ended = loop;
    process.ledger->most_iterations = max_u64(process.ledger->most_iterations, ++loop->iterations);
    for (size_t i = 0; i < loop->site_count && loop->iterations >= process.setup.warm_up; i++) {
        struct growth_entry *entry = ledger_at(loop->sites[i].entry);
        entry->iterations = loop->iterations;
        sample(entry, loop->sites[i].population);
    }
}

void growth_end_scope(struct loop *loop)
{
    if (process.setup.iteration_call == NO_CALL_ID)
        end_iteration(loop);
}

static struct loop *loop_of_call(void)
{
    return growth_find_loop(catalog_calls[process.setup.iteration_call].name);
}

void growth_end_iteration(void)
{
    process_lock();
    end_iteration(loop_of_call());
    process_unlock();
}

struct newcomer {
    struct population *population;
    uint64_t key;
    struct site site;
    enum kind kind;
};

static void enrol(struct loop *loop, const struct newcomer *newcomer, enum loop_relation relation)
{
    if (!loop || loop->iterations + 1 < process.setup.warm_up)
        return;
    uint64_t key = hash_mix(newcomer->key, loop->key);
    cell_id id = (cell_id)map_get(&series, key);
    if (id)
        return;
    if (!array_reserve(&loop->sites, &loop->site_room, loop->site_count + 1, sizeof *loop->sites) ||
        !(id = ledger_add(sizeof(struct growth_entry))) || !map_put(&series, key, id)) {
        ledger_internal_error(NO_HOST_MEMORY);
        return;
    }
    struct growth_entry *entry = ledger_at(id);
    entry->kind = (uint16_t)newcomer->kind;
    entry->relation = (uint16_t)relation;
    entry->created = newcomer->site;
    entry->loop = ledger_add_text(loop->name);
    entry->range_width = 1;
    ledger_publish(id, ENTRY_GROWTH);
    loop->sites[loop->site_count++] = (struct watched){newcomer->population, id};
}

static struct population *find_population(uint64_t key)
{
    struct population *population = (struct population *)(uintptr_t)map_get(&populations, key);

    if (population)
        return population;
    population = calloc(1, sizeof *population);
    if (population && map_put(&populations, key, (uintptr_t)population))
        return population;
    free(population);
    ledger_internal_error(NO_HOST_MEMORY);
    return NULL;
}

struct population *growth_watch(struct site site, enum kind kind)
{
    uint64_t key = hash_bytes(kind, &site, sizeof site);
    struct newcomer newcomer = {find_population(key), key, site, kind};

    if (!newcomer.population)
        return NULL;
    if (process.setup.iteration_call != NO_CALL_ID) {
        enrol(loop_of_call(), &newcomer, LOOP_OF_CALL);
        return newcomer.population;
    }
    for (size_t level = 0; scope_loop(level); level++)
        enrol(scope_loop(level), &newcomer, LOOP_AROUND);
    /* For what is made between two iterations, or by a worker thread. */
    enrol(last_ended, &newcomer, LOOP_BESIDE);
    return newcomer.population;
}

void growth_forget(void)
{
    for (size_t i = 0; i < loops.capacity; i++) {
        struct loop *loop = (struct loop *)(uintptr_t)loops.slots[i].value;
        if (loop)
            loop->iterations = loop->site_count = 0;
    }
    for (size_t i = 0; i < populations.capacity; i++)
        free((void *)(uintptr_t)populations.slots[i].value);
    map_clear(&populations);
    map_clear(&series);
    last_ended = NULL;
}
