/* The one function that a kernel calls, for all that it does not do inline. */
#include "fakecuda/machine/arithmetic.h"
#include "fakecuda/machine/machine.h"

static uint64_t combine(union op op, uint64_t old, uint64_t b, uint64_t c, bool is_shared)
{
    return type_infos[op.types[0]].exponent ? float_accumulate(op, old, b, is_shared)
                                            : integer_combine(op, old, b, c);
}

#define UPDATE(type) \
    do { \
        type *cell = (type *)place, seen = __atomic_load_n(cell, __ATOMIC_RELAXED); \
        if (is_shared) \
            *cell = (type)combine(op, seen, b, c, true); \
        while (!is_shared && \
               !__atomic_compare_exchange_n(cell, &seen, (type)combine(op, seen, b, c, false), \
                                            true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) \
            continue; \
        old = seen; \
    } while (0)

/* Only one worker of a launch makes atomics on global memory, but the host's threads may too. */
static uint64_t update(const struct worker *worker, union op op, uintptr_t place, uint64_t b,
                       uint64_t c)
{
    bool is_shared = place - worker->env.shared < worker->env.shared_size;
    unsigned bits = type_infos[op.types[0]].bits;
    uint64_t old;

    if (bits == 64)
        UPDATE(uint64_t); /* NOLINT(bugprone-macro-parentheses) */
    else if (bits == 32)
        UPDATE(uint32_t);
    else
        UPDATE(uint16_t);
    return old;
}

static uint64_t stop(struct worker *worker, const struct thread *thread, enum fault_kind kind)
{
    fault_raise(worker, thread, (struct fault){.kind = kind});
    return 0;
}

static uint64_t free_block(struct worker *worker, const struct thread *thread, address start)
{
    if (!start)
        return true;
    access_forget(worker);
    return worker->run->services->free(worker->run->owner, start) ||
           stop(worker, thread, FAULT_BAD_FREE);
}

static uint64_t serve_thread(struct worker *worker, union op op, uint64_t a, uint64_t b, uint64_t c,
                             struct thread *thread)
{
    if (worker->env.has_faulted && op.code != OP_ATOMIC)
        return 0;
    switch (op.code) {
    case OP_NEXT_ROUND:
        return block_next_round(worker, a);
    case OP_LOCATE:
        return (uintptr_t)access_locate(
            worker, thread,
            (struct access){op.variant, op.flags & FLAG_WRITE, a, UINT64_C(1) << op.size_shift},
            (struct range_cache *)c);
    case OP_ATOMIC:
        return update(worker, op, a, b, c);
    case OP_MBARRIER:
        return mbarrier_update(op.variant, (uint64_t *)a, b);
    case OP_ARRIVE:
        worker->block->has_arrivals = true;
        return ++worker->block->arrivals[a % BARRIER_COUNT];
    case OP_PRINT:
        return printing_print(worker, thread, a, b);
    case OP_ASSERT:
        return printing_assert(worker, thread, a, b, c);
    case OP_ALLOCATE:
        thread->value = worker->run->services->allocate(worker->run->owner, a);
        return true;
    case OP_FREE:
        return free_block(worker, thread, a);
    default:
        return stop(worker, thread,
                    op.code == OP_TRAP       ? FAULT_TRAP
                    : op.code == OP_OVERFLOW ? FAULT_OVERFLOW
                                             : FAULT_BAD_TARGET);
    }
}

uint64_t service(struct kernel_env *env, uint64_t packed, uint64_t a, uint64_t b, uint64_t c,
                 uint64_t d)
{
    union op op = {packed};

    if (op.code >= OP_NEXT_ROUND)
        return serve_thread(worker_of(env), op, a, b, c, (struct thread *)d);
    if (op.code == OP_CONVERT)
        return convert_compute(op, a, b);
    if (op.code >= OP_ADD)
        return float_compute(op, a, b, c);
    if (op.code <= OP_MAD_CARRY)
        return integer_with_carry(op, a, b, c, &((struct thread *)d)->carry);
    return integer_compute(op, a, b, c, d);
}
