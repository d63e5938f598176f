/* pocl keeps what it builds in its cache folder, by the source's hash, and renames each file into
 * place. A translation holds no address, so that cache serves later and parallel runs. */
#include "fakecuda/machine/compile.h"

#include "backend/compiler.h"
#include "backend/inflight.h"
#include "backend/shutdown.h"
#include "backend/stack.h"
#include "backend/wait.h"
#include "common/util/map.h"
#include "fakecuda/machine/machine.h"
#include "tracker/lock.h"

#include <stdlib.h>
#include <string.h>

/* LLVM's optimiser takes minutes for what it emits in seconds. */
#define MOST_OPTIMISED_INSTRUCTIONS 8000

struct translation_job {
    const struct image *image;
    const struct kernel_info *kernel;
    struct translated *facts;
    struct problem *problem;
    int error;
};

static struct lock lock = LOCK_INITIALIZER;
static struct map built; /* by source, for programs that load a module again and again */
static cl_command_queue queue;

static cl_int enqueue(cl_kernel code, const uint64_t *envs, size_t count, cl_event *event)
{
    cl_int error = CL_SUCCESS;

    lock_take(&lock);
    if (!queue)
        queue = pocl->clCreateCommandQueue(backend.context, backend.device,
                                           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error);
    if (!error)
        error = pocl->clSetKernelArg(code, 0, sizeof(cl_ulong), &(cl_ulong){(uintptr_t)envs});
    if (!error)
        error = pocl->clEnqueueNDRangeKernel(queue, code, 1, NULL, &count, &(size_t){1}, 0, NULL,
                                             event);
    lock_release(&lock);
    return error;
}

/* pocl makes the machine code, and loads it with dlopen, only at a kernel's first launch. That is
 * done here, with no threads to run, so that no stream ever waits for either. */
static cl_int warm_up(cl_kernel code)
{
    static struct worker idle = {.env = {.service = (uintptr_t)service, .has_faulted = true}};
    static const uint64_t envs[] = {(uintptr_t)&idle.env};
    static struct inflight *awaited_at_exit;
    cl_event event;
    cl_int error = enqueue(code, envs, COUNT_OF(envs), &event);

    if (error)
        return error;
    inflight_add(&awaited_at_exit, event);
    error = backend_wait(event);
    pocl->clReleaseEvent(event);
    return error;
}

static int explain_failure(cl_program program, cl_int error, struct problem *problem)
{
    size_t size = 0;

    if (program)
        pocl->clGetProgramBuildInfo(program, backend.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && size)
        pocl->clGetProgramBuildInfo(program, backend.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    problem_set(problem, "pocl could not build its translation (error %d): %.300s", error,
                log ? log : "");
    free(log);
    return CUDA_ERROR_NOT_SUPPORTED;
}

static int build(struct call *call, const struct translated *facts, cl_kernel *code,
                 struct problem *problem)
{
    const char *source = facts->source;
    cl_int error = CL_SUCCESS;

    if (!backend_start(call) || shutdown_has_begun()) {
        problem_set(problem, shutdown_has_begun() ? SHUTDOWN_NOTE : "pocl cannot be started");
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    cl_program program = pocl->clCreateProgramWithSource(backend.context, 1, &source, NULL, &error);
    if (!error)
        error = compiler_build(program, facts->instruction_count > MOST_OPTIMISED_INSTRUCTIONS
                                            ? "-w -cl-opt-disable"
                                            : "-w");
    if (!error)
        *code = pocl->clCreateKernel(program, TRANSLATED_KERNEL, &error);
    if (!error)
        error = warm_up(*code);
    int result = error ? explain_failure(program, error, problem) : 0;
    compiler_release_program(program);
    return result;
}

static void translate(void *target)
{
    struct translation_job *job = target;

    job->error = ptx_translate(job->image, job->kernel, job->facts, job->problem);
}

/* Two threads may build the same source. Waiting for the other could deadlock in a constructor. */
int compile_kernel(struct call *call, const struct image *image, const struct kernel_info *kernel,
                   struct compiled *compiled, struct problem *problem)
{
    struct translation_job job = {image, kernel, &compiled->facts, problem};

    backend_on_large_stack(translate, &job);
    if (job.error)
        return job.error;
    uint64_t key = hash_bytes(0, compiled->facts.source, strlen(compiled->facts.source));
    lock_take(&lock);
    cl_kernel code = (cl_kernel)(uintptr_t)map_get(&built, key);
    lock_release(&lock);
    int error = code ? 0 : build(call, &compiled->facts, &code, problem);
    free(compiled->facts.source);
    compiled->facts.source = NULL;
    if (error) {
        ptx_clear(&compiled->facts);
        return error;
    }
    compiled->code = code;
    lock_take(&lock);
    map_put(&built, key, (uintptr_t)code);
    lock_release(&lock);
    return 0;
}

static void CL_CALLBACK complete(cl_event event, cl_int status, void *target)
{
    struct completion *completion = target;

    (void)event;
    completion->done(completion, status == CL_COMPLETE);
}

void compile_start(void *code, const uint64_t *envs, size_t count, struct completion *completion)
{
    cl_event event;

    if (enqueue(code, envs, count, &event)) {
        completion->done(completion, false);
        return;
    }
    if (pocl->clSetEventCallback(event, CL_COMPLETE, complete, completion))
        complete(event, backend_wait(event), completion);
    pocl->clReleaseEvent(event);
}
