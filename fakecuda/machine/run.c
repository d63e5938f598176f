#include "common/util/cores.h"
#include "fakecuda/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#define MOST_WORKERS 64
#define THREADS_PER_WORKER 8192
#define CACHE_LINE 128
#define LIMIT_STACK 0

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
    const struct kernel_parameters *shape = plan->shape;
    uint64_t spare = facts->is_recursive
                         ? round_up(min_u64(saturating_multiply(plan->context->limits[LIMIT_STACK],
                                                                STACK_FACTOR),
                                            SPACE_SIZE / 4),
                                    4096)
                         : 0;

    return (struct kernel_env){
        .service = (uintptr_t)service,
        .workspace = plan->is_cooperative ? WORKSPACE_BASE : 0,
        .stack_size = facts->stack_size + spare,
        .local_size = facts->local_size + spare,
        .ntid = {shape->block.x, shape->block.y, shape->block.z},
        .nctaid = {shape->grid.x, shape->grid.y, shape->grid.z},
        .shared_size = (uint32_t)(facts->shared_size + shape->shared +
                                  (facts->uses_reserved_shared ? RESERVED_SHARED : 0)),
        .shared_start = facts->uses_reserved_shared ? 0 : RESERVED_SHARED,
        .dynamic_size = shape->shared,
        .processors = (uint32_t)max_u64(
            (uint64_t)device_number(plan->context->device, CUDA_multiprocessor_count), 1)};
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

struct run *run_create(const struct run_plan *plan)
{
    struct dim3 grid = plan->shape->grid, block = plan->shape->block;
    uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
    unsigned threads = block.x * block.y * block.z;
    size_t count = count_workers(&plan->kernel->facts, blocks, threads);
    struct run *run = calloc(1, sizeof *run + count * sizeof(struct worker *));

    if (!run)
        return NULL;
    process_lock();
    call_site(&entry->call);
    process_unlock();
    *run = (struct run){.kernel = *plan->kernel,
                        .name = strdup(plan->name),
                        .context = plan->context,
                        .launch = *entry,
                        .threads = threads,
                        .blocks = blocks,
                        .first_faulty_block = UINT64_MAX,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    while (run->worker_count < count &&
           (run->workers[run->worker_count] = create_worker(run, plan)))
        run->worker_count++;
    if (run->worker_count && run->name)
        return run;
    run_destroy(run);
    return NULL;
}

bool run_advance(struct run *run)
{
    uint64_t envs[MOST_WORKERS];

    for (size_t i = 0; i < run->worker_count; i++) {
        access_forget(run->workers[i]); /* memory may have come and gone since it was set aside */
        envs[i] = (uintptr_t)&run->workers[i]->env;
    }
    run->deadline_ms = 0;
    if (!compile_execute(run->kernel.code, envs, run->worker_count))
        run->fault.kind = FAULT_NO_MEMORY;
    if (run->fault.kind)
        fault_report(run);
    return run->fault.kind || !run->workers[0]->was_suspended;
}

void run_destroy(struct run *run)
{
    for (size_t i = 0; i < run->worker_count; i++) {
        block_free_all(run->workers[i]);
        free(run->workers[i]);
    }
    free(run->fault.text);
    free(run->name);
    free(run);
}
