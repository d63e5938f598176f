/* One call from the program into a driver. Every entry point starts with CALL(name), which counts
 * it. The struct belongs to the calling thread. */
#pragma once

#include "tracker/process.h"
#include "tracker/stack.h"

struct call {
    enum call_id id;
    cell_id stack;      /* 0 until someone needs it */
    const void *frame;  /* the entry point's */
    uint64_t ordinal;   /* among this process's calls of the same name, from 1 */
    bool sticks;        /* its injected error is to stay with the context */
    int deferred_error; /* a fault let it succeed, to fail at the next synchronisation */
    enum kind subject_kind;
    uint64_t subject_id; /* of what it made or released, for a trace */
};

void call_observe(struct call *call);

/* `has_turn`: the caller holds a lock that every call of this name takes, which saves an atomic
 * addition. */
static inline void call_count(struct call *call, bool has_turn)
{
    if (!__atomic_load_n(&process.ledger, __ATOMIC_ACQUIRE))
        process_start();
    struct ledger_header *ledger = process.ledger;
    uint64_t *count = &ledger->calls[call->id];
    /* Threads may overwrite each other's, which is cheaper than taking turns. */
    uint32_t recent = __atomic_load_n(&ledger->recent_count, __ATOMIC_RELAXED);
    __atomic_store_n(&ledger->recent_calls[recent % RECENT_CALLS], (uint16_t)call->id,
                     __ATOMIC_RELAXED);
    __atomic_store_n(&ledger->recent_count, recent + 1, __ATOMIC_RELAXED);
    if (has_turn)
        __atomic_store_n(count, call->ordinal = *count + 1, __ATOMIC_RELAXED);
    else
        call->ordinal = __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
    if (call->id == process.setup.iteration_call || process.setup.teardown)
        call_observe(call);
}

#define CALL(name) call_begin(CALL_##name, __builtin_dwarf_cfa())

static inline struct call call_begin(enum call_id id, const void *frame)
{
    struct call call = {.id = id, .frame = frame};

    call_count(&call, false);
    return call;
}

/* For these two the caller holds the tracker lock. */
bool call_is_loaders_own(struct call *call);

static inline struct site call_site(struct call *call)
{
    if (!call->stack)
        call->stack = stack_capture(call->frame);
    return (struct site){call->stack, call->id};
}
