/* pocl keeps what it builds in its cache folder, by the source's hash, and renames each file into
 * place. A translation holds no address, so that cache serves later and parallel runs. */
#include "backend/compiler.h"
#include "backend/shutdown.h"
#include "backend/wait.h"
#include "common/util/map.h"
#include "fakecuda/driver/entry.h"
#include "fakecuda/machine/run.h"

#include <stdlib.h>
#include <string.h>

/* LLVM's optimiser takes minutes for what it emits in seconds. */
#define MOST_OPTIMISED_INSTRUCTIONS 8000

static struct map built; /* by source, for programs that load a module again and again */
static cl_command_queue queue;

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

static int build(const struct translated *facts, cl_kernel *code, struct problem *problem)
{
    const char *source = facts->source;
    cl_int error = CL_SUCCESS;

    if (!backend_start(&entry->call) || shutdown_has_begun()) {
        problem_set(problem, shutdown_has_begun() ? SHUTDOWN_NOTE : "pocl cannot be started");
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    if (!queue)
        queue = pocl->clCreateCommandQueue(backend.context, backend.device, 0, &error);
    cl_program program =
        error ? NULL : pocl->clCreateProgramWithSource(backend.context, 1, &source, NULL, &error);
    if (!error)
        error = compiler_build(program, facts->instruction_count > MOST_OPTIMISED_INSTRUCTIONS
                                            ? "-w -cl-opt-disable"
                                            : "-w");
    if (!error)
        *code = pocl->clCreateKernel(program, TRANSLATED_KERNEL, &error);
    int result = error ? explain_failure(program, error, problem) : 0;
    compiler_release_program(program);
    return result;
}

int compile_kernel(struct compiled *compiled, const struct image *image,
                   const struct kernel_info *kernel, struct problem *problem)
{
    int error = compiled->code ? 0 : ptx_translate(image, kernel, &compiled->facts, problem);

    if (error || compiled->code)
        return error;
    uint64_t key = hash_bytes(0, compiled->facts.source, strlen(compiled->facts.source));
    cl_kernel code = (cl_kernel)(uintptr_t)map_get(&built, key);
    if (!code && !(error = build(&compiled->facts, &code, problem)))
        map_put(&built, key, (uintptr_t)code);
    free(compiled->facts.source);
    compiled->facts.source = NULL;
    compiled->code = code;
    if (error)
        ptx_clear(&compiled->facts);
    return error;
}

bool compile_execute(void *code, const uint64_t *envs, size_t count)
{
    cl_event event;

    if (pocl->clSetKernelArg(code, 0, sizeof(cl_ulong), &(cl_ulong){(uintptr_t)envs}) ||
        pocl->clEnqueueNDRangeKernel(queue, code, 1, NULL, &count, &(size_t){1}, 0, NULL, &event))
        return false;
    cl_int status = backend_wait(event);
    pocl->clReleaseEvent(event);
    return status == CL_COMPLETE;
}
