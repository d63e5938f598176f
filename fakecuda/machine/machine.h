/* A launch in progress. Its workers run on pocl's threads while the thread that holds the CUDA lock
 * waits, so they may use the driver's state, in turn, under the run's own lock. */
#pragma once

#include "fakecuda/driver/region.h"
#include "fakecuda/machine/run.h"
#include "fakecuda/ptx/abi.h"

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

enum fault_kind {
    FAULT_NONE,
    FAULT_OUT_OF_BOUNDS,
    FAULT_MISALIGNED,
    FAULT_OVERFLOW,
    FAULT_BAD_TARGET,
    FAULT_DEADLOCK,
    FAULT_BAD_FREE,
    FAULT_TRAP,
    FAULT_ASSERTION,
    FAULT_NO_MEMORY
};

struct access {
    enum space space;
    bool writes;
    uint64_t address, size;
};

struct fault {
    enum fault_kind kind;
    char *text; /* of an assertion; the run owns it */
    uint32_t ctaid[3], tid[3];
    struct access access;
};

/* Addresses with their bytes. */
struct span {
    uint64_t start, size;
    char *bytes;
    bool is_read_only;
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
    struct compiled kernel;
    char *name;
    struct context *context;
    struct entry_state launch; /* the call that made it */
    unsigned threads;
    uint64_t blocks, next_block, first_faulty_block;
    uint64_t deadline_ms;
    pthread_mutex_t lock;
    struct fault fault;
    _Alignas(8) char workspace[WORKSPACE_SIZE]; /* of a cooperative launch, for its barrier */
    size_t worker_count;
    struct worker *workers[];
};

static inline struct worker *worker_of(struct kernel_env *env)
{
    return (struct worker *)(void *)((char *)env - offsetof(struct worker, env));
}

uint64_t service(struct kernel_env *env, uint64_t word, uint64_t a, uint64_t b, uint64_t c,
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

/* From the thread that waited. */
void fault_report(struct run *run);

/* These return false after a fault, and leave their result in the thread's value. */
bool printing_print(struct worker *worker, struct thread *thread, uint64_t format,
                    uint64_t arguments);
bool printing_assert(struct worker *worker, struct thread *thread, uint64_t condition,
                     uint64_t file, uint64_t line);
bool heap_allocate(struct worker *worker, struct thread *thread, uint64_t size);
bool heap_free(struct worker *worker, struct thread *thread, uint64_t start);

uint64_t mbarrier_update(enum mbarrier_action action, uint64_t *cell, uint64_t operand);
