/* Hands a work-item its threads, round by round. A block runs to its end before the next begins,
 * unless it keeps polling memory; then another gets a turn, as if both were on the card. */
#include "common/util/clock.h"
#include "fakecuda/machine/machine.h"
#include "tracker/storage.h"

#include <string.h>

#define MOST_CLAIMED 64
#define MOST_RESIDENT_THREADS (1 << 19)
#define SLICE_MS 20

/* A round in which every thread polls weighs more than one in which some do. */
#define STALL_OF_ALL 512
#define LONGEST_STALL 4096

static struct block *create_block(const struct worker *worker)
{
    const struct kernel_env *env = &worker->env;
    size_t count = worker->run->threads,
           threads = round_up(sizeof(struct block), STORAGE_ALIGNMENT);
    size_t lists = threads + count * sizeof(struct thread);
    size_t shared = round_up(lists + 2 * count * sizeof(void *), STORAGE_ALIGNMENT);
    size_t frames = round_up(shared + env->shared_size, STORAGE_ALIGNMENT),
           each = env->stack_size + env->local_size;
    char *bytes = storage_take(frames + count * each);
    struct block *block = (void *)bytes;

    if (!bytes)
        return NULL;
    *block = (struct block){.next = block,
                            .size = frames + count * each,
                            .threads = (void *)(bytes + threads),
                            .all = (void *)(bytes + lists),
                            .shared = bytes + shared};
    block->some = block->all + count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t stack = (uintptr_t)bytes + frames + i * each;
        block->threads[i] =
            (struct thread){.index = i,
                            .stack = stack,
                            .first_stack = stack,
                            .locals = stack + env->stack_size,
                            .tid = {i % env->ntid[0], i / env->ntid[0] % env->ntid[1],
                                    i / env->ntid[0] / env->ntid[1]}};
        block->all[i] = &block->threads[i];
    }
    return block;
}

static bool claim(struct worker *worker)
{
    struct run *run = worker->run;

    if (worker->next_block == worker->end_block) {
        uint64_t count = min_u64(MOST_CLAIMED, run->blocks / run->worker_count / MOST_CLAIMED + 1);
        worker->next_block =
            min_u64(__atomic_fetch_add(&run->next_block, count, __ATOMIC_RELAXED), run->blocks);
        worker->end_block = min_u64(worker->next_block + count, run->blocks);
    }
    return worker->next_block <
           min_u64(worker->end_block, __atomic_load_n(&run->first_faulty_block, __ATOMIC_RELAXED));
}

static uint64_t show(struct worker *worker, struct block *block)
{
    struct kernel_env *env = &worker->env;
    uint64_t rows = env->nctaid[1] == 1 && env->nctaid[2] == 1 ? 0 : block->index / env->nctaid[0];

    if (block != worker->block)
        access_forget(worker);
    worker->block = block;
    env->ready = (uintptr_t)block->ready;
    env->shared = (uintptr_t)block->shared;
    env->ctaid[0] = (uint32_t)(block->index - rows * env->nctaid[0]);
    env->ctaid[1] = (uint32_t)rows % env->nctaid[1];
    env->ctaid[2] = (uint32_t)rows / env->nctaid[1];
    return block->ready_count;
}

static uint64_t begin(struct worker *worker, struct block *block)
{
    block->index = worker->next_block++;
    block->live = block->ready_count = worker->run->threads;
    block->ready = block->all;
    block->stalls = 0;
    memset(block->arrivals, 0, sizeof block->arrivals);
    memset(block->shared, 0, worker->env.shared_size);
    if (!worker->run->kernel.facts.is_serial)
        worker->env.clock = 0;
    return show(worker, block);
}

static uint64_t admit(struct worker *worker)
{
    bool has_room =
        worker->residents * worker->run->threads < MOST_RESIDENT_THREADS && claim(worker);
    struct block *block = has_room ? create_block(worker) : NULL;

    if (has_room && !block && !worker->block)
        fault_raise(worker, NULL, (struct fault){.kind = FAULT_NO_MEMORY});
    if (!block)
        return 0;
    if (worker->block) {
        block->next = worker->block->next;
        worker->block->next = block;
    }
    worker->residents++;
    return begin(worker, block);
}

static uint64_t finish(struct worker *worker)
{
    struct block *block = worker->block;

    if (claim(worker))
        return begin(worker, block);
    block->live = 0;
    if (!--worker->residents)
        return 0;
    while (!block->live)
        block = block->next;
    return show(worker, block);
}

static uint64_t rotate(struct worker *worker)
{
    struct run *run = worker->run;
    struct block *block = worker->block->next;
    uint64_t now = clock_ms();

    worker->block->stalls = 0;
    uint64_t count = admit(worker);
    if (count)
        return count;
    while (!block->live)
        block = block->next;
    run->deadline_ms = run->deadline_ms ? run->deadline_ms : now + SLICE_MS;
    worker->was_suspended = now > run->deadline_ms;
    count = show(worker, block);
    return worker->was_suspended ? 0 : count;
}

/* Returns how many of them are polling. */
static unsigned list_ready(struct block *block, uint64_t warps, unsigned threads)
{
    unsigned spinning = 0;

    block->ready = block->some;
    block->ready_count = 0;
    for (unsigned first = 0; first < threads; first += WARP_SIZE, warps >>= 1) {
        for (unsigned i = first; warps & 1 && i < min_u64(first + WARP_SIZE, threads); i++) {
            uint32_t wait = block->threads[i].wait;
            if (wait == WAIT_NONE || wait == WAIT_STEP || wait == WAIT_SPIN)
                block->some[block->ready_count++] = &block->threads[i];
            spinning += wait == WAIT_SPIN;
        }
    }
    return spinning;
}

static uint64_t release(struct worker *worker, struct block *block, uint64_t stops)
{
    unsigned threads = worker->run->threads;
    bool may_pass_barrier = stops || block->has_arrivals;
    uint64_t warps = 0;

    for (size_t i = 0; i < block->ready_count; i++) {
        warps |= UINT64_C(1) << block->ready[i]->index / WARP_SIZE;
        may_pass_barrier |= block->ready[i]->wait == WAIT_BARRIER;
    }
    for (unsigned first = 0; first < threads; first += WARP_SIZE)
        if (warps >> first / WARP_SIZE & 1)
            warp_release(block->threads + first, (unsigned)min_u64(WARP_SIZE, threads - first));
    block->has_arrivals = false;
    unsigned spinning = list_ready(
        block, may_pass_barrier && barrier_release(block, threads) ? UINT64_MAX : warps, threads);
    if (!block->ready_count) {
        const struct thread *waiting = block->threads;
        while (waiting->wait == WAIT_FOREVER)
            waiting++;
        fault_raise(worker, waiting, (struct fault){.kind = FAULT_DEADLOCK});
    }
    block->stalls += !spinning ? 0 : spinning == block->ready_count ? STALL_OF_ALL : 1;
    if (block->stalls > LONGEST_STALL && worker->run->kernel.facts.is_serial && block->ready_count)
        return rotate(worker);
    worker->env.ready = (uintptr_t)block->ready;
    return block->ready_count;
}

uint64_t block_next_round(struct worker *worker, uint64_t stops)
{
    struct block *block = worker->block;

    if (!block)
        return admit(worker);
    if (worker->was_suspended) {
        worker->was_suspended = false;
        return block->ready_count;
    }
    if (stops == block->live ||
        (stops == block->ready_count * STOP_AT_STEP && !block->has_arrivals))
        return block->ready_count;
    stops %= STOP_AT_STEP;
    block->live -= (unsigned)(stops / STOP_AT_EXIT);
    return block->live ? release(worker, block, stops) : finish(worker);
}

void block_free_all(struct worker *worker)
{
    for (struct block *block = worker->block, *next; block; block = next) {
        next = block->next == worker->block ? NULL : block->next;
        storage_give(block, block->size);
    }
}
