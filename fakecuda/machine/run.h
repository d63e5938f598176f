/* One launch of a compiled kernel, on pocl's threads. It knows the device's memory only through its
 * owner's services. Runs may go on side by side; one run is for one thread at a time. */
#pragma once

#include "api/cuda_driver_types.h"
#include "fakecuda/machine/compile.h"
#include "fakecuda/ptx/abi.h"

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
    uint64_t space_size; /* how much shared or local memory there is, if the access was to that */
};

/* Addresses with their bytes. */
struct span {
    uint64_t start, size;
    char *bytes;
    bool is_read_only;
};

/* They are called on pocl's threads, with no lock held. */
struct run_services {
    /* The allocation around an address, or one without bytes. The bytes stay until `stopped`. */
    struct span (*find)(void *owner, address inside);
    /* A kernel's malloc and free. After the latter the run forgets every span. */
    address (*allocate)(void *owner, uint64_t size);
    bool (*free)(void *owner, address start);
    /* Every worker has returned. The owner may now destroy the run, or start it again. */
    void (*stopped)(void *owner);
};

struct run_plan {
    const struct compiled *kernel;
    const struct kernel_parameters *launch; /* its grid, block and shared memory */
    const void *parameters;
    size_t parameter_size;
    const address *variables; /* as the kernel's facts list them */
    uint64_t stack_limit;
    unsigned multiprocessors;
    bool is_cooperative;
    const struct run_services *services;
    void *owner;
};

struct run;

/* It needs nothing of the plan afterwards. NULL if memory runs out. */
struct run *run_create(const struct run_plan *plan);

/* Starts or resumes it, and does not wait. `stopped` may be called before this returns. */
void run_start(struct run *run);

/* These two are for a run that has stopped. One that keeps polling memory stops unfinished after a
 * while, since it may wait for the host or for another stream. */
bool run_has_ended(const struct run *run);
const struct fault *run_fault(const struct run *run);

void run_destroy(struct run *run);

/* Writes out what kernels have printed. */
void printing_flush(void);
