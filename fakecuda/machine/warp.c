/* What the threads of a warp, or of a block at a barrier, do together. */
#include "fakecuda/machine/arithmetic.h"
#include "fakecuda/machine/machine.h"

#define FOR_EACH_LANE(lane, set) FOR_EACH_DEVICE (lane, set)
#define LANE_BIT(lane) (UINT32_C(1) << (lane))

static void shuffle(struct thread *thread, unsigned lane, unsigned operation,
                    const uint64_t *values)
{
    int own = (int)lane, step = (int)(thread->lane & 31), segment = (int)(thread->bounds >> 8 & 31);
    int bound = (own & segment) | ((int)(thread->bounds & 31) & ~segment);
    int source = operation == OP_SHUFFLE_UP     ? own - step
                 : operation == OP_SHUFFLE_DOWN ? own + step
                 : operation == OP_SHUFFLE_XOR  ? own ^ step
                                                : (own & segment) | (step & ~segment);

    thread->flag = operation == OP_SHUFFLE_UP ? source >= bound : source <= bound;
    thread->value = values[thread->flag ? source : own];
}

static uint32_t lanes_with(const uint64_t *values, uint32_t group, uint64_t value)
{
    uint32_t found = 0;

    FOR_EACH_LANE(lane, group)
    found |= values[lane] == value ? LANE_BIT(lane) : 0;
    return found;
}

/* What a vote, match, reduction or election gives to every lane of the group. */
static uint64_t common_result(union op op, const uint64_t *values, uint32_t group)
{
    unsigned first = (unsigned)__builtin_ctz(group);
    uint64_t total = values[first];

    switch (op.code) {
    case OP_VOTE_ALL:
        return !lanes_with(values, group, 0);
    case OP_VOTE_ANY:
        return lanes_with(values, group, 0) != group;
    case OP_VOTE_SAME:
        return lanes_with(values, group, total) == group;
    case OP_BALLOT:
        return lanes_with(values, group, 1);
    case OP_MATCH_ALL:
        return lanes_with(values, group, total) == group ? group : 0;
    case OP_REDUCE:
        FOR_EACH_LANE(lane, group & (group - 1))
        total = integer_combine(op, total, values[lane], 0);
        return total;
    default:
        return first;
    }
}

static void complete_warp_op(struct thread *lanes, uint32_t group)
{
    union op op = {lanes[__builtin_ctz(group)].op};
    uint64_t values[WARP_SIZE] = {0};

    FOR_EACH_LANE(lane, group)
    values[lane] = lanes[lane].value;
    uint64_t common = common_result(op, values, group);
    FOR_EACH_LANE(lane, group)
    {
        struct thread *thread = &lanes[lane];
        thread->wait = WAIT_NONE;
        thread->value = op.code == OP_MATCH_ANY ? lanes_with(values, group, values[lane]) : common;
        thread->flag = op.code == OP_ELECT ? lane == common : common != 0;
        if (op.code <= OP_SHUFFLE)
            shuffle(thread, lane, op.code, values);
    }
}

/* activemask. The threads that are furthest back in the code go first, so that they can rejoin the
 * others. */
static void converge(struct thread *lanes, uint32_t waiting)
{
    const struct thread *first = &lanes[__builtin_ctz(waiting)];
    uint32_t group = 0;

    FOR_EACH_LANE(lane, waiting)
    first = lanes[lane].kernel_position < first->kernel_position ? &lanes[lane] : first;
    FOR_EACH_LANE(lane, waiting)
    group |= lanes[lane].resume == first->resume && lanes[lane].call_path == first->call_path
                 ? LANE_BIT(lane)
                 : 0;
    FOR_EACH_LANE(lane, group)
    {
        lanes[lane].wait = WAIT_NONE;
        lanes[lane].value = group;
    }
}

void warp_release(struct thread *lanes, unsigned count)
{
    uint32_t by_wait[WAIT_CONVERGENCE + 1] = {0};

    for (unsigned lane = 0; lane < count; lane++)
        by_wait[lanes[lane].wait] |= LANE_BIT(lane);
    uint32_t live = (uint32_t)low_bits(count) & ~by_wait[WAIT_FOREVER];
    bool is_moving = by_wait[WAIT_STEP];
    for (uint32_t rest = by_wait[WAIT_WARP], group; rest; rest &= ~group) {
        const struct thread *first = &lanes[__builtin_ctz(rest)];
        group = 0;
        FOR_EACH_LANE(lane, rest)
        group |=
            lanes[lane].mask == first->mask && lanes[lane].op == first->op ? LANE_BIT(lane) : 0;
        if (first->mask & live & ~group)
            continue;
        complete_warp_op(lanes, group);
        is_moving = true;
    }
    if (!is_moving && by_wait[WAIT_CONVERGENCE])
        converge(lanes, by_wait[WAIT_CONVERGENCE]);
}

static int barrier_of(const struct thread *thread)
{
    return thread->wait == WAIT_PLAIN_BARRIER ? 0
           : thread->wait == WAIT_BARRIER     ? (int)(thread->lane % BARRIER_COUNT)
                                              : -1;
}

struct barrier_tally {
    unsigned threads, true_votes, expected; /* the last is 0 for the whole block */
    uint64_t warps;                         /* those of which every live thread is there */
};

static void release_waiters(struct block *block, unsigned threads, int barrier,
                            const struct barrier_tally *tally)
{
    for (struct thread *thread = block->threads; thread < block->threads + threads; thread++) {
        if (barrier_of(thread) != barrier || !(tally->warps >> thread->index / WARP_SIZE & 1))
            continue;
        unsigned operation = (union op){thread->op}.code;
        thread->value = operation == OP_VOTE_ALL   ? tally->true_votes == tally->threads
                        : operation == OP_VOTE_ANY ? tally->true_votes > 0
                                                   : tally->true_votes;
        thread->wait = WAIT_NONE;
    }
}

/* A barrier counts whole warps, and forgets those that have exited. */
static bool count_warp_at_barrier(struct block *block, unsigned threads, unsigned first,
                                  struct barrier_tally *by_barrier)
{
    struct barrier_tally warp = {0};
    int barrier = -1;

    for (const struct thread *thread = block->threads + first;
         thread < block->threads + min_u64(first + WARP_SIZE, threads); thread++) {
        if (thread->wait == WAIT_FOREVER)
            continue;
        if (barrier_of(thread) < 0 || (warp.threads++ && barrier_of(thread) != barrier))
            return false;
        barrier = barrier_of(thread);
        warp.true_votes += thread->wait == WAIT_BARRIER && thread->value;
        warp.expected = thread->wait == WAIT_BARRIER ? thread->bounds : 0;
    }
    if (barrier < 0)
        return false;
    struct barrier_tally *all = &by_barrier[barrier];
    *all = (struct barrier_tally){all->threads + warp.threads, all->true_votes + warp.true_votes,
                                  warp.expected, all->warps | UINT64_C(1) << first / WARP_SIZE};
    unsigned waiting = WARP_SIZE * (unsigned)__builtin_popcountll(all->warps);
    if (all->expected ? waiting + round_up(block->arrivals[barrier], WARP_SIZE) < all->expected
                      : all->threads < block->live)
        return false;
    block->arrivals[barrier] -= (unsigned)min_u64(block->arrivals[barrier],
                                                  all->expected - min_u64(all->expected, waiting));
    release_waiters(block, threads, barrier, all);
    *all = (struct barrier_tally){0};
    return true;
}

bool barrier_release(struct block *block, unsigned threads)
{
    struct barrier_tally by_barrier[BARRIER_COUNT] = {0};
    bool passed = false;

    for (unsigned first = 0; first < threads; first += WARP_SIZE)
        passed |= count_warp_at_barrier(block, threads, first, by_barrier);
    return passed;
}
