/* What a translated kernel and the machine that runs it agree on. The kernel has the arithmetic
 * that is the same on any CPU, the branches, and the quick part of each memory access. For the rest
 * it calls the machine's one service, with a form that says what it wants. */
#pragma once

#include "common/util/base.h"

/* This text is also the start of every kernel. Addresses are plain integers. */
#define MACHINE_VIEWS \
    struct thread { \
        uint32_t resume, wait, tid[3], index; \
        uint32_t local_top, carry, spins, root, path; \
        uint32_t mask, lane, bounds, flag, unused; \
        uint64_t form, value, stack, locals, first_stack; \
    }; \
    struct view { \
        uint64_t service, ready, shared, workspace, clock, stack_size, local_size, scratch[8]; \
        uint32_t ctaid[3], ntid[3], nctaid[3], shared_size, dynamic_size, processors; \
        uint32_t shared_start, has_faulted; \
    }; \
    struct window { \
        uint64_t start, count, bytes; \
    };

/* A thread's `mask`, `lane`, `bounds`, `value` and `form` are the operands of what it waits for,
 * and `value` and `flag` the results. A worker's view is followed by the kernel's parameters, the
 * addresses of its variables, and a window for each access: the elements that it last found valid.
 */
MACHINE_VIEWS

#define WARP_SIZE 32
#define BARRIER_COUNT 16
#define RESERVED_SHARED 1024 /* the driver's, before the kernel's own */

/* Generic addresses of what is not global memory. Each thread has a stride of the local ones. */
#define SHARED_BASE UINT64_C(0x7e0000000000)
#define PARAMETER_BASE UINT64_C(0x7e0100000000)
#define LOCAL_BASE UINT64_C(0x7e1000000000)
#define FUNCTION_BASE UINT64_C(0x7c0000000000)
#define SPACE_BITS 24
#define SPACE_SIZE (UINT64_C(1) << SPACE_BITS)
#define LOCAL_SPAN (SPACE_SIZE << 12)

/* What a kernel adds to its count of stops, so that the usual rounds need no look at the threads.
 */
#define STOP_AT_PLAIN_BARRIER 1
#define STOP_AT_EXIT (1 << 16)
#define STOP_AT_STEP (UINT64_C(1) << 32)

enum wait {
    WAIT_NONE,
    WAIT_FOREVER, /* it has exited */
    WAIT_STEP,    /* for the others to catch up, as a warp in lockstep would */
    WAIT_SPIN,    /* it is polling memory */
    WAIT_PLAIN_BARRIER,
    WAIT_BARRIER,
    WAIT_WARP,
    WAIT_CONVERGENCE,
};

enum space {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_CONST,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_PARAM,
    SPACE_COUNT
};

enum type {
    TYPE_NONE,
    TYPE_PRED,
    TYPE_B8,
    TYPE_B16,
    TYPE_B32,
    TYPE_B64,
    TYPE_U8,
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_S8,
    TYPE_S16,
    TYPE_S32,
    TYPE_S64,
    TYPE_U16X2,
    TYPE_S16X2,
    TYPE_U4,
    TYPE_S4,
    TYPE_U2,
    TYPE_S2,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F16X2,
    TYPE_BF16X2,
    TYPE_E4M3X2,
    TYPE_E5M2X2,
    TYPE_TF32,
    TYPE_F32,
    TYPE_F64,
    TYPE_COUNT
};

struct type_info {
    const char *name;
    unsigned bits, lanes;
    bool is_signed;
    unsigned exponent, fraction; /* of a float's lane; 0 for an integer */
};

extern const struct type_info type_infos[TYPE_COUNT];

enum rounding { ROUND_UNNAMED, ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY };

enum flag {
    FLAG_FTZ = 1 << 0,
    FLAG_SAT = 1 << 1,
    FLAG_RELU = 1 << 2,
    FLAG_NAN = 1 << 3,
    FLAG_XORSIGN = 1 << 4,
    FLAG_FINITE = 1 << 5,
    FLAG_INTEGRAL = 1 << 6,
    FLAG_APPROX = 1 << 7,
    FLAG_HIGH = 1 << 8,
    FLAG_WRAP = 1 << 9,
    FLAG_SHIFT_AMOUNT = 1 << 10,
    FLAG_CARRY_OUT = 1 << 11,
    FLAG_CARRY_IN = 1 << 12,
    FLAG_WRITE = 1 << 13,
};

/* A comparison is the set of these outcomes that satisfy it. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

enum combination {
    COMBINE_ADD,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_AND,
    COMBINE_OR,
    COMBINE_XOR,
    COMBINE_INC,
    COMBINE_DEC,
    COMBINE_EXCHANGE,
    COMBINE_SWAP
};

enum phase_action {
    PHASE_ARRIVE,
    PHASE_ARRIVE_EXPECT,
    PHASE_DROP,
    PHASE_EXPECT,
    PHASE_COMPLETE,
    PHASE_INIT,
    PHASE_TEST,
    PHASE_TEST_PARITY
};

enum operation_code {
    OP_NONE,
    /* machine/integer.c */
    OP_ADD_CARRY,
    OP_SUB_CARRY,
    OP_MAD_CARRY,
    OP_MAD_24,
    OP_MAD_SAT,
    OP_ADD_PAIRS,
    OP_MIN_PAIRS,
    OP_MAX_PAIRS,
    OP_FIND_BIT,
    OP_FIND_NTH,
    OP_REVERSE,
    OP_EXTRACT,
    OP_INSERT,
    OP_EXTEND,
    OP_MASK,
    OP_DOT_4,
    OP_DOT_2,
    OP_PERMUTE,
    OP_PACK,
    OP_DIFFERENCES,
    OP_SUM_DIFFERENCES,
    /* machine/real.c */
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_FMA,
    OP_DIV,
    OP_RCP,
    OP_SQRT,
    OP_RSQRT,
    OP_SIN,
    OP_COS,
    OP_LG2,
    OP_EX2,
    OP_TANH,
    OP_ABS,
    OP_NEG,
    OP_MIN,
    OP_MAX,
    OP_COMPARE,
    OP_TEST,
    OP_CONVERT,
    /* What threads wait for */
    OP_SHUFFLE_UP,
    OP_SHUFFLE_DOWN,
    OP_SHUFFLE_XOR,
    OP_SHUFFLE,
    OP_VOTE_ALL,
    OP_VOTE_ANY,
    OP_VOTE_SAME,
    OP_BALLOT,
    OP_MATCH_ANY,
    OP_MATCH_ALL,
    OP_REDUCE,
    OP_ELECT,
    OP_SYNC,
    OP_COUNT_TRUE,
    /* machine/service.c */
    OP_NEXT_ROUND,
    OP_LOCATE,
    OP_ATOMIC,
    OP_PHASE,
    OP_ARRIVE,
    OP_PRINT,
    OP_ASSERT,
    OP_ALLOCATE,
    OP_FREE,
    OP_TRAP,
    OP_OVERFLOW,
    OP_BAD_TARGET,
};

union form {
    uint64_t word;
    struct {
        uint8_t operation, types[3];
        union {
            uint8_t rounding, size_shift; /* the latter of an access */
        };
        uint8_t variant; /* a comparison, a combination, a space or a mode */
        uint16_t flags;
    };
};

/* The classes of a float, of which a testp's variant is a set. */
enum { IS_ZERO = 1, IS_SUBNORMAL = 2, IS_NORMAL = 4, IS_INFINITE = 8, IS_NAN = 16 };

enum {
    PERMUTE_GENERAL,
    PERMUTE_F4E,
    PERMUTE_B4E,
    PERMUTE_RC8,
    PERMUTE_ECL,
    PERMUTE_ECR,
    PERMUTE_RC16
};

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* The value of the low bits, as a 64-bit integer. */
static inline uint64_t extend(uint64_t value, unsigned bits, bool is_signed)
{
    value &= low_bits(bits);
    return is_signed && bits && value >> (bits - 1) ? value | ~low_bits(bits) : value;
}
