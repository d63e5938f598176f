/* An operation: an opcode with its types and modifiers, packed in 64 bits. The IR holds one for
 * each instruction, and a kernel passes it to the machine for what it does not compute itself. */
#pragma once

#include "common/util/base.h"

/* PTX's state spaces. */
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
    unsigned exponent, fraction; /* their widths in one lane of a float; 0 for an integer */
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

/* What an atomic or a reduction does. */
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
    COMBINE_CAS
};

enum mbarrier_action {
    MBARRIER_ARRIVE,
    MBARRIER_ARRIVE_EXPECT,
    MBARRIER_DROP,
    MBARRIER_EXPECT,
    MBARRIER_COMPLETE,
    MBARRIER_INIT,
    MBARRIER_TEST,
    MBARRIER_TEST_PARITY
};

/* Each group starts at a fixed number, so that a new opcode at its end changes no golden file. */
enum opcode {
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
    /* machine/float.c */
    OP_ADD = 0x40,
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
    /* machine/convert.c */
    OP_CONVERT = 0x70,
    /* machine/warp.c: what threads wait for */
    OP_SHUFFLE_UP = 0x80,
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
    OP_NEXT_ROUND = 0xc0,
    OP_LOCATE,
    OP_ATOMIC,
    OP_MBARRIER,
    OP_ARRIVE,
    OP_PRINT,
    OP_ASSERT,
    OP_ALLOCATE,
    OP_FREE,
    OP_TRAP,
    OP_OVERFLOW,
    OP_BAD_TARGET,
};

union op {
    uint64_t packed;
    struct {
        uint8_t code, types[3]; /* an enum opcode; the types in the order of the mnemonic */
        union {
            uint8_t rounding, size_shift; /* the latter is log2 of an access's size */
        };
        uint8_t variant; /* a comparison, a combination, a space or a mode */
        uint16_t flags;
    };
};

/* The classes of a float, of which a testp's variant is a set. */
enum { IS_ZERO = 1, IS_SUBNORMAL = 2, IS_NORMAL = 4, IS_INFINITE = 8, IS_NAN = 16 };

/* prmt's modes. */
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

/* Zero- or sign-extends the low bits. */
static inline uint64_t extend(uint64_t value, unsigned bits, bool is_signed)
{
    value &= low_bits(bits);
    return is_signed && bits && value >> (bits - 1) ? value | ~low_bits(bits) : value;
}
