/* The inside of a run. Each worker is one work-item on a thread of pocl's, and has its own state.
 * What they share is atomic, or under the run's lock. */
#pragma once

#include "fakecuda/machine/run.h"

#include <pthread.h>

#define MOST_WORKERS 64
#define RECENT_SPANS 8
#define WORKSPACE_BASE (PARAMETER_BASE + 2 * SPACE_SIZE)
#define WORKSPACE_SIZE 64

struct block {
    struct block *next; /* a ring of those that have begun and not ended */
    uint64_t index;
    size_t size; /* of all this */
    unsigned live, ready_count, stalls, arrivals[BARRIER_COUNT];
    bool has_arrivals;
    struct thread *threads, **all, **some, **ready;
    char *shared;
};

struct worker {
    struct run *run;
    struct block *block;
    uint64_t next_block, end_block; /* those that it has claimed */
    size_t residents, recent_count;
    bool was_suspended;
    struct span recent[RECENT_SPANS];
    struct range_cache *caches;
    struct kernel_env env; /* the rest of what the kernel sees follows */
};

struct run {
    struct completion completion; /* first, so that it leads back to the run */
    struct compiled kernel;
    const struct run_services *services;
    void *owner;
    unsigned threads;
    uint64_t blocks, next_block, first_faulty_block;
    uint64_t deadline_ms;
    pthread_mutex_t lock;
    struct fault fault;
    _Alignas(8) char workspace[WORKSPACE_SIZE]; /* of a cooperative launch, for its barrier */
    uint64_t envs[MOST_WORKERS]; /* the kernel's argument: the address of each worker's */
    size_t worker_count;
    struct worker *workers[];
};

static inline struct worker *worker_of(struct kernel_env *env)
{
    return (struct worker *)(void *)((char *)env - offsetof(struct worker, env));
}

uint64_t service(struct kernel_env *env, uint64_t packed, uint64_t a, uint64_t b, uint64_t c,
                 uint64_t d);

/* Takes the stops of the last round, and returns how many threads are ready; 0 ends the work-item.
 */
uint64_t block_next_round(struct worker *worker, uint64_t stops);
void block_free_all(struct worker *worker);

/* These let go the threads whose wait is over. The latter returns whether there were any. */
void warp_release(struct thread *lanes, unsigned count);
bool barrier_release(struct block *block, unsigned threads);

/* NULL after a fault. `cache` may be NULL. */
char *access_locate(struct worker *worker, const struct thread *thread, struct access access,
                    struct range_cache *cache);
void access_forget(struct worker *worker);

/* Ends the launch. Of several faults, that of the first block stays. */
void fault_raise(struct worker *worker, const struct thread *thread, struct fault fault);

/* These return false after a fault, and leave their result in the thread's value. */
bool printing_print(struct worker *worker, struct thread *thread, uint64_t format,
                    uint64_t arguments);
bool printing_assert(struct worker *worker, struct thread *thread, uint64_t condition,
                     uint64_t file, uint64_t line);

uint64_t mbarrier_update(enum mbarrier_action action, uint64_t *cell, uint64_t operand);
