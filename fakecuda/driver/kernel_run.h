/* A launch from its issue to its end: the machine's run, and the driver's side of it. The kernel
 * runs with the CUDA lock free, and takes it for each thing that it asks of the driver. */
#pragma once

#include "fakecuda/driver/operation.h"
#include "fakecuda/machine/run.h"

struct kernel_run {
    struct run *run;
    struct context *context;
    struct entry_state launch; /* the call that made it */
    char *name;

    /* What it uses is pinned, so that another thread's free cannot take the bytes from under it. */
    struct region **pinned;
    size_t pinned_count, pinned_room;

    void (*stopped)(void *data, bool has_ended);
    void *data;
};

/* For the current call, and a kernel that is compiled. */
int kernel_run_create(struct kernel_run **result, const struct operation *operation);

/* Starts or resumes it, and lets go of the CUDA lock for a moment. `stopped` is called under that
 * lock, on any thread, once any fault has been reported. */
void kernel_run_start(struct kernel_run *kernel, void (*stopped)(void *data, bool has_ended),
                      void *data);

/* `kernel` may be NULL. */
void kernel_run_destroy(struct kernel_run *kernel);
