/* Writes the IR as one OpenCL C kernel, of which each work-item runs whole blocks. It takes the
 * threads that the machine says are ready in turn, and runs each from where it stopped to its next
 * yield. A call is a jump, with a frame on the thread's own stack, so a thread can yield anywhere.
 *
 * In the text, `w` is the worker's env, `u` that or a copy, `t` the thread, `stack` and `top` its
 * two frames, and `v` and `p` are scratch. A value is a ulong that holds its bits, extended as its
 * type says. */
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
    unsigned resumes;
    size_t caches;
    bool is_large; /* so that a quick build matters more than quick accesses */
};

#define EMIT(emitter, ...) fprintf((emitter)->out, __VA_ARGS__)
#define TEXT(emitter, ...) translation_format((emitter)->translation, __VA_ARGS__)

extern const char kernel_prelude[];

/* Returns the number of caches that it needs. */
size_t emit_kernel(struct translation *translation, FILE *out);

/* Stops the thread, and starts it again just after. */
void emit_yield(struct emitter *emitter, enum wait wait);

/* Where a thread could go on for ever after a fault. */
void emit_fault_check(struct emitter *emitter);

/* Declares the routine's. */
void emit_registers(struct emitter *emitter);

/* The current instruction, without its guard. */
void emit_unguarded(struct emitter *emitter);

/* Nothing, unless the kernel is of a kind that has a quicker way through a block. */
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

/* The current instruction's, with the type that its pattern gives it; "0" if it has none. */
const char *text_of_input(struct emitter *emitter, size_t index);
enum type type_of_input(const struct instruction *instruction, size_t index);

const char *text_of_address(struct emitter *emitter, const struct operand *operand);

/* In the variable's own space. */
const char *text_of_variable(struct emitter *emitter, const struct variable *variable);
const char *text_of_generic(struct emitter *emitter, enum space space, const char *address);

const char *text_of_service(struct emitter *emitter, union op op, const char *a, const char *b,
                            const char *c, const char *d);

void emit_result(struct emitter *emitter, const struct operand *result, enum type type,
                 const char *value);

/* "uchar" to "ulong". */
const char *text_of_width(unsigned bits);
