/* Writes the IR as one OpenCL C kernel, of which each work-item runs whole blocks. It takes the
 * threads that the machine says are ready in turn, and runs each from where it stopped to its next
 * yield. A call is a jump, with a frame on the thread's own stack, so a thread can yield anywhere.
 *
 * In the OpenCL C, `env` is the worker's kernel_env (abi.h), and `dims` is that or a copy. `t` is
 * the thread, `stack` the address of its stack frame, and `top` the offset of its local frame. `v`
 * is a scratch value and `p` a scratch pointer. A value of any type is a ulong that holds its bits,
 * zero- or sign-extended. The text_of functions return an expression, and the emit functions write
 * statements. */
#pragma once

#include "fakecuda/ptx/pattern.h"
#include "fakecuda/ptx/translate.h"

#include <inttypes.h>
#include <stdio.h>

struct emitter {
    struct translation *translation;
    FILE *out;
    const struct routine *routine;
    const struct instruction *at;
    unsigned resumes; /* how many labels there are so far at which a thread can resume */
    size_t caches;    /* likewise range caches */
    bool is_large;    /* so bounds checks are calls, which compile faster than inline code */
};

#define EMIT(emitter, ...) fprintf((emitter)->out, __VA_ARGS__)
#define TEXT(emitter, ...) translation_format((emitter)->translation, __VA_ARGS__)

extern const char kernel_prelude[];

/* Returns the number of range caches that it needs. */
size_t emit_kernel(struct translation *translation, FILE *out);

/* The thread stops, and resumes just after this when its wait is over. */
void emit_yield(struct emitter *emitter, enum wait wait);

/* A large kernel runs on after a fault, so each loop and recursive call must check for one. */
void emit_fault_check(struct emitter *emitter);

/* Declares the current routine's registers that are not spilled. */
void emit_registers(struct emitter *emitter);

/* The current instruction, without its guard. */
void emit_unguarded(struct emitter *emitter);

/* A fast path that runs a whole block in a vectorizable loop; nothing if the kernel allows none. */
void emit_vectorized(struct emitter *emitter);

void emit_call(struct emitter *emitter);
void emit_return(struct emitter *emitter);
void emit_entry(struct emitter *emitter);
void emit_value(struct emitter *emitter);
void emit_move(struct emitter *emitter);
void emit_compare(struct emitter *emitter);
void emit_memory(struct emitter *emitter);

const char *text_of_register(struct emitter *emitter, const struct reg *reg);
const char *text_of_operand(struct emitter *emitter, const struct operand *operand, enum type type);

/* An operand of the current instruction, as the type in its signature; "0" past the last. */
const char *text_of_input(struct emitter *emitter, size_t index);
enum type type_of_input(const struct instruction *instruction, size_t index);

const char *text_of_address(struct emitter *emitter, const struct operand *operand);

/* The variable's address in its own state space. */
const char *text_of_variable(struct emitter *emitter, const struct variable *variable);

/* Converts an address in that space to a generic one. */
const char *text_of_generic(struct emitter *emitter, enum space space, const char *address);

const char *text_of_service(struct emitter *emitter, union op op, const char *a, const char *b,
                            const char *c, const char *d);

void emit_result(struct emitter *emitter, const struct operand *result, enum type type,
                 const char *value);

/* "uchar" to "ulong". */
const char *text_of_width(unsigned bits);
