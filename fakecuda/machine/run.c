#include "common/util/cores.h"
#include "fakecuda/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#define THREADS_PER_WORKER 8192
#define CACHE_LINE 128

/* Our frames are larger than a real card's, so a recursive kernel gets this many times its limit.
 */
#define STACK_FACTOR 16

/* Blocks that can see each other's progress run in order, so that every run is the same. */
static size_t count_workers(const struct translated *facts, uint64_t blocks, uint64_t threads)
{
    static uint64_t cores;

    if (!cores)
        cores = cores_allowed(1);
    uint64_t useful = min_u64(blocks, saturating_multiply(blocks, threads) / THREADS_PER_WORKER);
    return facts->is_serial ? 1 : max_u64(1, min_u64(useful, min_u64(cores, MOST_WORKERS)));
}

static struct kernel_env plan_env(const struct run_plan *plan)
{
    const struct translated *facts = &plan->kernel->facts;
    const struct kernel_parameters *launch = plan->launch;
    uint64_t spare = facts->is_recursive
                         ? round_up(min_u64(saturating_multiply(plan->stack_limit, STACK_FACTOR),
                                            SPACE_SIZE / 4),
                                    4096)
                         : 0;

    return (struct kernel_env){.service = (uintptr_t)service,
                               .workspace = plan->is_cooperative ? WORKSPACE_BASE : 0,
                               .stack_size = facts->stack_size + spare,
                               .local_size = facts->local_size + spare,
                               .ntid = {launch->block.x, launch->block.y, launch->block.z},
                               .nctaid = {launch->grid.x, launch->grid.y, launch->grid.z},
                               .shared_size =
                                   (uint32_t)(facts->shared_size + launch->shared +
                                              (facts->uses_reserved_shared ? RESERVED_SHARED : 0)),
                               .shared_start = facts->uses_reserved_shared ? 0 : RESERVED_SHARED,
                               .dynamic_size = launch->shared,
                               .processors = plan->multiprocessors};
}

static struct worker *create_worker(struct run *run, const struct run_plan *plan)
{
    const struct translated *facts = &plan->kernel->facts;
    size_t variables_size = facts->variable_count * sizeof(address);
    struct worker *worker =
        calloc(1, sizeof *worker + facts->parameter_size + variables_size +
                      facts->cache_count * sizeof(struct range_cache) + CACHE_LINE);

    if (!worker)
        return NULL;
    char *parameters = (char *)(worker + 1);
    worker->run = run;
    worker->env = plan_env(plan);
    memcpy(parameters, plan->parameters, min_u64(plan->parameter_size, facts->parameter_size));
    worker->caches = mempcpy(parameters + facts->parameter_size, plan->variables, variables_size);
    return worker;
}

static void finish_slice(struct completion *completion, bool has_run)
{
    struct run *run = (struct run *)completion;

    if (!has_run)
        run->fault.kind = FAULT_NO_MEMORY;
    run->services->stopped(run->owner);
}

struct run *run_create(const struct run_plan *plan)
{
    struct dim3 grid = plan->launch->grid, block = plan->launch->block;
    uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
    unsigned threads = block.x * block.y * block.z;
    size_t count = count_workers(&plan->kernel->facts, blocks, threads);
    struct run *run = calloc(1, sizeof *run + count * sizeof(struct worker *));

    if (!run)
        return NULL;
    *run = (struct run){.completion = {finish_slice},
                        .kernel = *plan->kernel,
                        .services = plan->services,
                        .owner = plan->owner,
                        .threads = threads,
                        .blocks = blocks,
                        .first_faulty_block = UINT64_MAX,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    while (run->worker_count < count &&
           (run->workers[run->worker_count] = create_worker(run, plan)))
        run->worker_count++;
    if (run->worker_count)
        return run;
    run_destroy(run);
    return NULL;
}

void run_start(struct run *run)
{
    for (size_t i = 0; i < run->worker_count; i++) {
        access_forget(run->workers[i]); /* memory may have come and gone since it last stopped */
        run->envs[i] = (uintptr_t)&run->workers[i]->env;
    }
    run->deadline_ms = 0;
    compile_start(run->kernel.code, run->envs, run->worker_count, &run->completion);
}

bool run_has_ended(const struct run *run)
{
    return run->fault.kind || !run->workers[0]->was_suspended;
}

const struct fault *run_fault(const struct run *run)
{
    return &run->fault;
}

void run_destroy(struct run *run)
{
    for (size_t i = 0; i < run->worker_count; i++) {
        block_free_all(run->workers[i]);
        free(run->workers[i]);
    }
    free(run->fault.text);
    free(run);
}

void fault_raise(struct worker *worker, const struct thread *thread, struct fault fault)
{
    struct run *run = worker->run;
    uint64_t block = worker->block ? worker->block->index : 0;

    memcpy(fault.ctaid, worker->env.ctaid, sizeof fault.ctaid);
    if (thread)
        memcpy(fault.tid, thread->tid, sizeof fault.tid);
    fault.space_size = fault.access.space == SPACE_SHARED
                           ? run->kernel.facts.shared_size + worker->env.dynamic_size
                           : worker->env.local_size;
    pthread_mutex_lock(&run->lock);
    if (block < run->first_faulty_block) {
        free(run->fault.text);
        run->fault = fault;
        __atomic_store_n(&run->first_faulty_block, block, __ATOMIC_RELAXED);
    } else {
        free(fault.text);
    }
    pthread_mutex_unlock(&run->lock);
}
