/* The IR: one kernel and all that it calls, as lists of instructions on virtual registers. All of
 * it lives in the translation's arena, and a pass that fails leaves by longjmp, through
 * translation_fail. No locking. */
#pragma once

#include "fakecuda/image/image.h"
#include "fakecuda/image/ptx_lexer.h"
#include "fakecuda/ptx/abi.h"

#include <setjmp.h>

#define MOST_WORDS 10
#define MOST_OPERANDS 8
#define FRAME_ALIGNMENT 16

struct routine;

struct reg {
    unsigned number, bits;
    unsigned definitions, uses;
    bool nan_is_observable; /* some use reads its bits, so a NaN must be the one that a GPU gives */
    bool is_from_memory;    /* its value may depend on global memory */
    bool is_spilled;        /* to the thread's stack, since it is live across a yield or a call */
    uint64_t offset;        /* of its stack slot */
};

struct variable {
    enum space space;
    bool is_dynamic; /* extern shared memory, whose size the launch gives */
    uint64_t size, alignment;
    uint64_t offset; /* in its frame or space; for a global, an index into translation.addresses */
    struct reg *reg; /* of a parameter that is declared as one */
    struct variable *next;
};

enum operand_kind {
    OPERAND_SINK, /* "_", or no operand */
    OPERAND_NAME, /* until it is resolved */
    OPERAND_NUMBER,
    OPERAND_REGISTER,
    OPERAND_SPECIAL, /* such as %tid.x */
    OPERAND_VARIABLE,
    OPERAND_FUNCTION,
    OPERAND_LABEL,
    OPERAND_LIST,
};

struct operand {
    enum operand_kind kind;
    bool is_negated, is_address;
    struct token token;
    uint64_t offset;
    size_t count; /* of a list */
    union {
        struct reg *reg;
        const char *special; /* in OpenCL C */
        struct variable *variable;
        const struct ptx_symbol *function;
        size_t label; /* the instruction's index */
        struct operand *items;
    };
};

struct instruction {
    const struct pattern *pattern; /* NULL if it is not supported */
    struct token mnemonic;         /* with its modifiers, as in "ld.global.u32" */
    union op op;
    enum space space;
    unsigned lanes;               /* 2 for ".v2" */
    unsigned scope;               /* the { } in which its names are looked up */
    unsigned bool_op;             /* setp's .and, .or or .xor, as an enum combination; or 0 */
    bool is_ordered;              /* volatile, relaxed, acquire or release */
    bool is_target;               /* of a branch */
    bool is_fusible;              /* a multiply that can become part of an fma */
    bool may_spin;                /* it closes a loop that polls memory */
    struct operand guard;         /* the p of "@p" */
    struct operand second_result; /* the q of "p|q" */
    struct operand *operands;
    size_t count, results; /* operands; how many of the first are results */
    struct routine *callee;
};

/* A kernel or a device function. It has two frames: a local one, which the program can address, and
 * one on the stack for spilled registers and the return label. */
struct routine {
    const struct ptx_symbol *symbol;
    unsigned number;
    bool is_kernel, is_debug, is_visiting;
    bool polls; /* it or a callee reads what another thread may be about to write */
    struct instruction *instructions;
    size_t count;
    struct reg **registers;
    size_t register_count;
    struct variable *parameters, *results;
    uint64_t parameter_size, result_size;
    uint64_t local_size, stack_size;   /* of its own frames */
    uint64_t local_depth, stack_depth; /* with those of its callees */
    struct routine *next;
};

struct translation {
    const struct image *image;
    struct problem *problem;
    jmp_buf failure;
    struct arena *arena;
    struct map *symbols;          /* the names in the routine that is being parsed */
    struct map *linked;           /* routines and variables, by their symbol in the image */
    struct routine *first, *last; /* the first is the kernel */
    struct variable *shared;
    size_t *addresses, address_count, address_room; /* the image's variables that it uses */
    uint64_t local_alignment, shared_size;
    bool has_calls, calls_indirectly, is_recursive, uses_reserved_shared, is_serial;
};

/* Zeroed. */
void *translation_alloc(struct translation *translation, size_t count, size_t size);

/* Makes room for one more item in an array in the arena; `array` is the address of its pointer. */
void translation_grow(struct translation *translation, void *array, size_t count, size_t *room,
                      size_t size);
void translation_put(struct translation *translation, struct map *map, uint64_t key,
                     const void *value);
char *translation_format(struct translation *translation, const char *format, ...)
    PRINTF_LIKE(2, 3);

_Noreturn void translation_fail(struct translation *translation, int error, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The first is for wrong PTX, and the second for correct PTX that we cannot run. */
_Noreturn void fail_invalid(struct translation *translation, struct token where, const char *what);
_Noreturn void fail_unsupported(struct translation *translation, struct token what);

/* Returns 0, or the error with which `step` failed. The arena is gone afterwards. */
int translation_run(const struct image *image, struct problem *problem,
                    void (*step)(struct translation *translation, void *context), void *context);

/* The passes, in their order. link_kernel calls parse_routine for each routine that it reaches. */
void parse_routine(struct translation *translation, struct routine *routine);
void link_kernel(struct translation *translation, const struct ptx_symbol *kernel);
void fuse_multiply_adds(struct translation *translation, struct routine *routine);
void spill_registers(struct translation *translation, struct routine *routine);
void lay_out_frames(struct translation *translation);

/* For the parser: what a name outside the routine stands for. */
void link_name(struct translation *translation, const struct routine *routine,
               struct operand *operand);

static inline const struct type_info *type_of(const struct instruction *instruction, size_t index)
{
    return &type_infos[instruction->op.types[index]];
}

/* These two treat a single operand as a list of one. */
static inline size_t operand_length(const struct operand *operand)
{
    return operand->kind == OPERAND_LIST ? operand->count : 1;
}

static inline const struct operand *operand_item(const struct operand *operand, size_t index)
{
    return operand->kind == OPERAND_LIST ? &operand->items[index] : operand;
}

typedef void register_visitor(struct reg *reg, bool is_result, void *context);

/* Visits the registers that it reads, and then those that it writes. */
void instruction_visit(const struct instruction *instruction, register_visitor *visit,
                       void *context);

/* Whether other threads may run here. An access yields before it is made. */
bool instruction_yields(const struct instruction *instruction);
