/* Turns a kernel's PTX into OpenCL C. Functions return 0 or the driver's error. No locking. */
#pragma once

#include "fakecuda/image/image.h"

#define TRANSLATED_KERNEL "run"

struct translated {
    char *source;
    size_t *variables, variable_count; /* indexes of the image's variables that it uses */
    size_t parameter_size, cache_count;
    uint64_t shared_size, local_size, stack_size; /* the last two for each thread */
    bool is_recursive;                            /* so those two sizes are lower bounds */
    bool is_serial; /* its blocks can see each other, so they run in order */
    bool uses_reserved_shared;
    size_t instruction_count;
};

int ptx_translate(const struct image *image, const struct kernel_info *kernel,
                  struct translated *result, struct problem *problem);
void ptx_clear(struct translated *translated);

/* Parses the routines in the image's last source, to find wrong PTX as it loads. What is merely
 * unsupported is left for the launch to report. */
int ptx_check(const struct image *image, struct problem *problem);

/* What a pointer to a device function holds. */
uint64_t ptx_function_address(const struct ptx_symbol *function);
