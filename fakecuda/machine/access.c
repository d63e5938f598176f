/* Finds the bytes behind an address that missed its range cache. */
#include "fakecuda/machine/machine.h"

#include <string.h>

/* Compilers reach a char or a short through the word around it, so that may overhang an end. */
#define WORD 4

static struct span find_global(struct worker *worker, uint64_t wanted)
{
    struct run *run = worker->run;

    for (size_t i = 0; i < min_u64(worker->recent_count, RECENT_SPANS); i++)
        if (wanted - worker->recent[i].start < worker->recent[i].size)
            return worker->recent[i];
    struct span span = run->services->find(run->owner, wanted);
    if (span.bytes)
        worker->recent[worker->recent_count++ % RECENT_SPANS] = span;
    return span;
}

/* Also turns a generic address into one of the space that it lies in. */
static struct span find_span(struct worker *worker, const struct thread *thread,
                             struct access *access, uint64_t *base)
{
    const struct run *run = worker->run;
    uint64_t locals = LOCAL_BASE + ((uint64_t)thread->index << SPACE_BITS);
    bool is_generic = access->space == SPACE_GENERIC;

    *base = is_generic && access->address - SHARED_BASE <= UINT32_MAX ? SHARED_BASE
            : is_generic && access->address - locals < SPACE_SIZE     ? locals
                                                                      : 0;
    if (*base || (access->space == SPACE_PARAM && access->address < SPACE_SIZE))
        access->space = *base == SHARED_BASE ? SPACE_SHARED : SPACE_LOCAL;
    access->address -= *base;
    if (access->space == SPACE_SHARED)
        return (struct span){worker->env.shared_start, worker->env.shared_size,
                             worker->block->shared};
    if (access->space == SPACE_LOCAL)
        return (struct span){0, worker->env.local_size, (char *)thread->locals};
    if (access->address - PARAMETER_BASE < SPACE_SIZE)
        return (struct span){PARAMETER_BASE, run->kernel.facts.parameter_size, (char *)(worker + 1),
                             true};
    if (access->address - WORKSPACE_BASE < WORKSPACE_SIZE)
        return (struct span){WORKSPACE_BASE, WORKSPACE_SIZE, worker->run->workspace};
    return find_global(worker, access->address);
}

char *access_locate(struct worker *worker, const struct thread *thread, struct access access,
                    struct range_cache *cache)
{
    uint64_t base;
    struct span span = find_span(worker, thread, &access, &base);
    uint64_t offset = access.address - span.start;
    uint64_t size = access.size <= WORD && access.space != SPACE_SHARED
                        ? round_up(span.start + span.size, access.size) - span.start
                        : span.size;

    bool is_inside = span.bytes && offset < size && !(access.writes && span.is_read_only);

    if (!is_inside || access.address % access.size || size - offset < access.size) {
        enum fault_kind kind =
            is_inside && access.address % access.size ? FAULT_MISALIGNED : FAULT_OUT_OF_BOUNDS;
        fault_raise(worker, thread, (struct fault){.kind = kind, .access = access});
        return NULL;
    }
    uint64_t skipped = -span.start % access.size;
    if (cache && (base || access.space != SPACE_LOCAL))
        *cache = (struct range_cache){base + span.start + skipped, (size - skipped) / access.size,
                                      (uintptr_t)span.bytes + skipped};
    return span.bytes + offset;
}

void access_forget(struct worker *worker)
{
    memset(worker->caches, 0, worker->run->kernel.facts.cache_count * sizeof *worker->caches);
    worker->recent_count = 0;
}
