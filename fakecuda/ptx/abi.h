/* The contract between a translated kernel and the machine that runs it. The kernel has the
 * branches, the arithmetic that is the same on any CPU, and the fast path of each memory access.
 * For the rest it calls the machine's `service` function with an op (op.h).
 *
 * Each CUDA thread is a coroutine. In a round, the kernel runs every ready thread of a block until
 * it yields or exits; then the machine decides which are ready for the next. */
#pragma once

#include "fakecuda/ptx/op.h"

/* A macro, since the same text starts every kernel. Addresses are plain integers. */
#define ABI_STRUCTS \
    struct thread { \
        uint32_t resume, wait;  /* the number of the label to go on at; an enum wait */ \
        uint32_t tid[3], index; /* the latter is its rank in the block */ \
        uint32_t local_top, carry, spins; \
        uint32_t kernel_position;    /* the last resume label in the kernel's own body */ \
        uint32_t call_path;          /* a hash of the call sites on its stack */ \
        uint32_t mask, lane, bounds; /* operands of the barrier or warp op that it waits at */ \
        uint32_t flag, unused;       /* that op's predicate result */ \
        uint64_t op, value;          /* that op; its data operand, and then its result */ \
        uint64_t stack, locals, first_stack; \
    }; \
    struct kernel_env { \
        uint64_t service, ready, shared, workspace, clock, stack_size, local_size, scratch[8]; \
        uint32_t ctaid[3], ntid[3], nctaid[3], shared_size, dynamic_size, processors; \
        uint32_t shared_start, has_faulted; \
    }; \
    struct range_cache { \
        uint64_t start, count; /* device address; number of elements of the access's size */ \
        uint64_t bytes;        /* host address */ \
    };

/* Each worker has one kernel_env. It is followed in memory by the kernel's parameters, the
 * addresses of its module variables, and a range_cache for each global or generic access in the
 * code, with the range that this access last found valid. */
ABI_STRUCTS

#define WARP_SIZE 32
#define BARRIER_COUNT 16
#define RESERVED_SHARED 1024 /* the driver's, before the kernel's own */

/* Where the other state spaces appear among generic addresses. Each thread of a block has
 * SPACE_SIZE of the local ones. */
#define SHARED_BASE UINT64_C(0x7e0000000000)
#define PARAMETER_BASE UINT64_C(0x7e0100000000)
#define LOCAL_BASE UINT64_C(0x7e1000000000)
#define FUNCTION_BASE UINT64_C(0x7c0000000000)
#define SPACE_BITS 24
#define SPACE_SIZE (UINT64_C(1) << SPACE_BITS)
#define LOCAL_SPAN (SPACE_SIZE << 12)

/* Three counters in one word, `stops`, which tells the machine why the threads of a round stopped.
 * If all stopped for one reason, it need not look at each. */
#define STOP_AT_PLAIN_BARRIER 1
#define STOP_AT_EXIT (1 << 16)
#define STOP_AT_STEP (UINT64_C(1) << 32)

enum wait {
    WAIT_NONE,
    WAIT_FOREVER,       /* it has exited */
    WAIT_STEP,          /* for the others to catch up, as a warp in lockstep would */
    WAIT_SPIN,          /* it is polling memory */
    WAIT_PLAIN_BARRIER, /* bar.sync 0, which is __syncthreads() */
    WAIT_BARRIER,
    WAIT_WARP,
    WAIT_CONVERGENCE, /* at activemask */
};
