/* Runs kernels on pocl. Callers hold the CUDA lock. */
#pragma once

#include "api/cuda_driver_types.h"
#include "fakecuda/ptx/translate.h"

struct context;
struct run;

struct compiled {
    struct translated facts; /* without the source */
    void *code;              /* pocl's, which is never released; NULL until it is built */
};

/* Translates and builds, unless that has been done. Returns 0 or the driver's error. */
int compile_kernel(struct compiled *compiled, const struct image *image,
                   const struct kernel_info *kernel, struct problem *problem);

/* Runs the code once for each env, side by side, and waits. */
bool compile_execute(void *code, const uint64_t *envs, size_t count);

struct run_plan {
    const struct compiled *kernel;
    const char *name;
    struct context *context;
    const struct kernel_parameters *shape;
    const void *parameters;
    size_t parameter_size;
    const address *variables; /* as the kernel's facts list them */
    bool is_cooperative;
};

/* For the current call. It needs nothing of the plan afterwards. NULL if memory runs out. */
struct run *run_create(const struct run_plan *plan);

/* Returns whether it has ended. One that keeps polling memory is set aside after a while, since it
 * may wait for the host or for another stream. */
bool run_advance(struct run *run);
void run_destroy(struct run *run);

/* Writes out what kernels have printed. */
void printing_flush(void);
