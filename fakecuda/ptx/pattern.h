/* The instructions that can be run. One with any word that its row does not name is not supported,
 * so that no modifier is ever ignored in silence. */
#pragma once

#include "fakecuda/ptx/ir.h"

enum family {
    FAMILY_VALUE, /* an expression, or else the service's answer */
    FAMILY_FLOAT, /* the service's, but an expression for f32 and f64 with no modifier */
    FAMILY_CARRY,
    FAMILY_MOVE,
    FAMILY_COMPARE,
    FAMILY_ADDRESS,
    FAMILY_IN_SPACE,
    FAMILY_LOAD,
    FAMILY_STORE,
    FAMILY_ATOMIC,
    FAMILY_COPY,
    FAMILY_BRANCH,
    FAMILY_CALL,
    FAMILY_RETURN,
    FAMILY_EXIT,
    FAMILY_TRAP,
    FAMILY_BARRIER,
    FAMILY_ARRIVE,
    FAMILY_WARP,
    FAMILY_NOTHING,
};

struct pattern {
    const char *words; /* the opcode, then those that must follow; "a|b" is either */
    const char *optional;
    uint32_t types; /* a bit for each first type that is allowed */
    /* A letter for each, a capital for a result: t, s, r (the first, second and third type), w
     * (twice as wide as the first), u (u32), x (u64), p (a predicate), a (an address), l (a label).
     * Those after a "?" may be left out. */
    const char *signature;
    enum family family;
    enum opcode operation;
    /* OpenCL C. $1 to $4 are the operands after the result, as 64-bit integers or, in FAMILY_FLOAT,
     * as floats. $N is the type's width, and $S a cast to its signedness. */
    const char *expression;
    uint8_t variant; /* of the operation, if the words alone don't say */
};

enum pattern_match { PATTERN_FOUND, PATTERN_UNSUPPORTED, PATTERN_UNKNOWN };

/* Sets the instruction's pattern, op, space and lanes from its opcode and words. */
enum pattern_match pattern_find(struct instruction *instruction, const struct token *words,
                                size_t count);

extern const struct pattern patterns[];
extern const size_t pattern_count;

/* Every other opcode of PTX, with a space on each side. */
extern const char unsupported_opcodes[];
