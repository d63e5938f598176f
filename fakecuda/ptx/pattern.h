/* Instruction selection. A mnemonic is split at its dots into words, and takes the first pattern
 * that fits them. A word that the pattern does not name is a mismatch, so no modifier is ever
 * ignored in silence. No locking. */
#pragma once

#include "fakecuda/ptx/ir.h"

/* Chooses the function that emits an instruction, in emit_unguarded. */
enum family {
    FAMILY_VALUE, /* the pattern's expression, or else a service call */
    FAMILY_FLOAT, /* a service call, but the expression for plain f32 and f64 */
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
    const char *words;    /* the instruction's name, then its required modifiers; "a|b" is either */
    const char *optional; /* modifiers, joined by "|" */
    uint32_t types;       /* a bit for each type that the mnemonic's first type may be */
    /* A letter for each operand, a capital for a result: t, s, r (the mnemonic's first, second and
     * third type), w (twice as wide as the first), u (u32), x (u64), p (a predicate), a (an
     * address), l (a label). Those after a "?" may be left out. */
    const char *signature;
    enum family family;
    enum opcode operation;
    /* OpenCL C. $1 to $4 are the operands after the result, as 64-bit integers or, in FAMILY_FLOAT,
     * as floats. $N is the type's width, and $S a cast to its signedness. */
    const char *expression;
    uint8_t variant; /* of the operation, if the words alone don't say */
};

enum pattern_match { PATTERN_FOUND, PATTERN_UNSUPPORTED, PATTERN_UNKNOWN };

/* Sets the instruction's pattern, op, space and lanes from the words of its mnemonic. */
enum pattern_match pattern_find(struct instruction *instruction, const struct token *words,
                                size_t count);

extern const struct pattern patterns[];
extern const size_t pattern_count;

/* PTX's other instructions, with a space on each side. They are unsupported, and not unknown. */
extern const char unsupported_opcodes[];
