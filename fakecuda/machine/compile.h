/* Turns a kernel's PTX into code that pocl can start at once. Has its own lock, which is held only
 * for moments. */
#pragma once

#include "fakecuda/ptx/translate.h"
#include "tracker/call.h"

struct compiled {
    struct translated facts; /* without the source */
    void *code;              /* pocl's, which is never released; NULL until it is built */
};

/* Returns 0 or the driver's error. It can take minutes, and enters the dynamic linker, so the
 * caller holds no lock. */
int compile_kernel(struct call *call, const struct image *image, const struct kernel_info *kernel,
                   struct compiled *compiled, struct problem *problem);

/* Starts the code once for each of the `envs`, side by side. `done` is called when all have
 * returned, on any thread, or at once with false if pocl refuses. */
struct completion {
    void (*done)(struct completion *completion, bool has_run);
};

void compile_start(void *code, const uint64_t *envs, size_t count, struct completion *completion);
