/* The cost grows with loops plus sites, not with their product: a site has only a few watchers, and
 * an iteration samples only the sites that changed in it. */
#include "tracker/growth.h"

#include "common/format/samples.h"
#include "tracker/process.h"
#include "tracker/scope.h"

#include <stdlib.h>
#include <sys/queue.h>

#define MOST_WATCHERS 16
#define LASTING_WATCHERS 8

/* One loop's watch on one site. */
struct watcher {
    struct population *population;
    struct loop *loop;
    cell_id entry;
    uint64_t last_use;
    bool has_changed; /* in this iteration, which puts it in the loop's list */
    LIST_ENTRY(watcher) link;
};

struct population {
    struct site site;
    enum kind kind;
    uint64_t count, bytes, uses;
    size_t watcher_count;
    struct watcher *watchers[MOST_WATCHERS];
};

struct loop {
    uint64_t iterations;
    cell_id entry; /* 0 until it watches a site */
    LIST_HEAD(, watcher) changed;
    char name[];
};

static struct map loops, populations;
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
    memcpy(loop->name, name, size);
    return loop;
}

static void mark_changed(struct watcher *watcher)
{
    if (!watcher->has_changed)
        LIST_INSERT_HEAD(&watcher->loop->changed, watcher, link);
    watcher->has_changed = true;
}

static void mark_unchanged(struct watcher *watcher)
{
    if (watcher->has_changed)
        LIST_REMOVE(watcher, link);
    watcher->has_changed = false;
}

void growth_count(struct population *population, int sign, uint64_t bytes)
{
    population->count += (uint64_t)sign;
    population->bytes += (uint64_t)sign * bytes;
    for (size_t i = 0; i < population->watcher_count; i++)
        mark_changed(population->watchers[i]);
}

static void end_iteration(struct loop *loop)
{
    if (!loop)
        return;
    last_ended = loop;
    process.ledger->most_iterations = max_u64(process.ledger->most_iterations, ++loop->iterations);
    for (struct watcher *watcher; (watcher = LIST_FIRST(&loop->changed));) {
        samples_add(ledger_at(watcher->entry), loop->iterations, watcher->population->count,
                    watcher->population->bytes);
        mark_unchanged(watcher);
    }
    if (loop->entry)
        ((struct loop_entry *)ledger_at(loop->entry))->iterations = loop->iterations;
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

static cell_id record_loop(struct loop *loop)
{
    if (loop->entry)
        return loop->entry;
    loop->entry = ledger_add(sizeof(struct loop_entry));
    if (loop->entry) {
        struct loop_entry *entry = ledger_at(loop->entry);
        entry->name = ledger_add_text(loop->name);
        entry->iterations = loop->iterations;
        ledger_publish(loop->entry, ENTRY_LOOP);
    }
    return loop->entry;
}

static struct watcher *add_watcher(struct population *population)
{
    struct watcher *watcher = calloc(1, sizeof *watcher);

    if (!watcher || !(watcher->entry = ledger_add(sizeof(struct growth_entry)))) {
        free(watcher);
        ledger_internal_error(NO_HOST_MEMORY);
        return NULL;
    }
    watcher->population = population;
    return population->watchers[population->watcher_count++] = watcher;
}

/* The least recently used, but none that has seen growth. The first few stay too once their loops
 * repeat, or many loops that take turns would each be replaced before their second sample. */
static struct watcher *take_watcher(const struct population *population)
{
    struct watcher *oldest = NULL;

    for (size_t i = 0; i < population->watcher_count; i++) {
        struct watcher *watcher = population->watchers[i];
        const struct growth_entry *entry = ledger_at(watcher->entry);
        if (entry->rises < GROWTH_LEAST_RISES &&
            (i >= LASTING_WATCHERS || watcher->loop->iterations < 2) &&
            (!oldest || watcher->last_use < oldest->last_use))
            oldest = watcher;
    }
    if (oldest) {
        mark_unchanged(oldest);
        ledger_publish(oldest->entry, ENTRY_FREE);
    }
    return oldest;
}

static void enrol(struct loop *loop, struct population *population, enum loop_relation relation)
{
    if (!loop || loop->iterations + 1 < process.setup.warm_up)
        return;
    for (size_t i = 0; i < population->watcher_count; i++) {
        if (population->watchers[i]->loop == loop) {
            population->watchers[i]->last_use = ++population->uses;
            return;
        }
    }
    struct watcher *watcher = !record_loop(loop) ? NULL
                              : population->watcher_count < MOST_WATCHERS
                                  ? add_watcher(population)
                                  : take_watcher(population);
    if (!watcher)
        return;
    struct growth_entry *entry = ledger_at(watcher->entry);
    *entry = (struct growth_entry){.entry = entry->entry,
                                   .kind = (uint16_t)population->kind,
                                   .relation = (uint16_t)relation,
                                   .created = population->site,
                                   .loop = loop->entry,
                                   .range_width = 1};
    ledger_publish(watcher->entry, ENTRY_GROWTH);
    watcher->loop = loop;
    watcher->last_use = ++population->uses;
    mark_changed(watcher);
}

static struct population *find_population(struct site site, enum kind kind)
{
    uint64_t key = hash_bytes(kind, &site, sizeof site);
    struct population *population = (struct population *)(uintptr_t)map_get(&populations, key);

    if (population)
        return population;
    population = malloc(sizeof *population);
    if (population && map_put(&populations, key, (uintptr_t)population)) {
        *population = (struct population){.site = site, .kind = kind};
        return population;
    }
    free(population);
    ledger_internal_error(NO_HOST_MEMORY);
    return NULL;
}

struct population *growth_watch(struct site site, enum kind kind)
{
    struct population *population = find_population(site, kind);

    if (!population)
        return NULL;
    if (process.setup.iteration_call != NO_CALL_ID) {
        enrol(loop_of_call(), population, LOOP_OF_CALL);
        return population;
    }
    for (size_t level = 0; scope_loop(level); level++)
        enrol(scope_loop(level), population, LOOP_AROUND);
    /* For what is made between two iterations, or by a worker thread. */
    enrol(last_ended, population, LOOP_BESIDE);
    return population;
}

void growth_forget(void)
{
    for (size_t i = 0; i < loops.capacity; i++) {
        struct loop *loop = (struct loop *)(uintptr_t)loops.slots[i].value;
        if (loop) {
            loop->iterations = loop->entry = 0;
            LIST_INIT(&loop->changed);
        }
    }
    for (size_t i = 0; i < populations.capacity; i++) {
        struct population *population = (struct population *)(uintptr_t)populations.slots[i].value;
        while (population && population->watcher_count)
            free(population->watchers[--population->watcher_count]);
        free(population);
    }
    map_clear(&populations);
    last_ended = NULL;
}
