/* The loop over a block's threads, and the instructions that branch or wait. */
#include "fakecuda/ptx/emitter.h"

#define SPINS_PER_YIELD 16

/* LLVM's time grows with the square of the branches in one function, and each inline check has two.
 */
#define MOST_INLINE_CHECKS 100

void emit_yield(struct emitter *emitter, enum wait wait)
{
    unsigned resume = ++emitter->resumes;

    if (wait == WAIT_STEP || wait == WAIT_PLAIN_BARRIER)
        EMIT(emitter, "stops += %" PRIu64 "UL;",
             wait == WAIT_STEP ? STOP_AT_STEP : STOP_AT_PLAIN_BARRIER);
    EMIT(emitter, "t->resume = %u; t->wait = %d; goto yield; resume%u:;", resume, wait, resume);
}

void emit_fault_check(struct emitter *emitter)
{
    if (emitter->is_large)
        EMIT(emitter, "if (env->has_faulted) return;");
}

static void emit_exit(struct emitter *emitter)
{
    EMIT(emitter, "goto done;");
}

static void emit_jump(struct emitter *emitter, const struct operand *label)
{
    if (emitter->routine->instructions + label->label <= emitter->at)
        emit_fault_check(emitter);
    EMIT(emitter, "goto at%u_%zu;", emitter->routine->number, label->label);
}

static void emit_branch(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const struct operand *target = &at->operands[at->count - 1];

    if (at->may_spin) {
        EMIT(emitter, "if (++t->spins %% %d == 0) {", SPINS_PER_YIELD);
        emit_yield(emitter, WAIT_SPIN);
        EMIT(emitter, "}");
    }
    if (target->kind != OPERAND_LIST) {
        emit_jump(emitter, target);
        return;
    }
    EMIT(emitter, "switch (%s) {", at->count > 1 ? text_of_input(emitter, 0) : "0");
    for (size_t i = 0; i < target->count; i++) {
        EMIT(emitter, "case %zu: ", i);
        emit_jump(emitter, &target->items[i]);
    }
    EMIT(emitter, "} goto bad_target;");
}

static void emit_results_of_wait(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;

    if (at->results)
        emit_result(emitter, &at->operands[0], type_of_input(at, 0), "t->value");
    emit_result(emitter, &at->second_result, TYPE_PRED, "t->flag");
}

static void emit_barrier(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    size_t last = at->count - 1;
    bool has_count = at->count == (at->results ? 4 : 2);
    uint64_t number = 1;

    if (at->count == 1 && token_number(at->operands[0].token, false, 0, &number) && !number) {
        emit_yield(emitter, WAIT_PLAIN_BARRIER);
        return;
    }
    EMIT(emitter, "t->op = %#" PRIx64 "UL; t->lane = %s; t->bounds = %s; t->value = %s;",
         at->op.packed, text_of_input(emitter, at->results),
         has_count ? text_of_input(emitter, at->results + 1) : "0",
         at->results ? text_of_operand(emitter, &at->operands[last], TYPE_PRED) : "0");
    emit_yield(emitter, WAIT_BARRIER);
    emit_results_of_wait(emitter);
}

static void emit_warp(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    size_t inputs = at->count - at->results;

    if (inputs)
        EMIT(emitter, "t->op = %#" PRIx64 "UL; t->mask = %s;", at->op.packed,
             text_of_input(emitter, at->count - 1));
    else if (emitter->routine->is_kernel)
        EMIT(emitter, "t->kernel_position = %u;", emitter->resumes + 1);
    if (inputs > 1)
        EMIT(emitter, "t->value = %s;", text_of_input(emitter, 1));
    if (inputs > 2)
        EMIT(emitter, "t->lane = %s; t->bounds = %s;", text_of_input(emitter, 2),
             text_of_input(emitter, 3));
    emit_yield(emitter, inputs ? WAIT_WARP : WAIT_CONVERGENCE);
    emit_results_of_wait(emitter);
}

static void emit_arrival(struct emitter *emitter)
{
    EMIT(emitter, "%s;",
         text_of_service(emitter, emitter->at->op, text_of_input(emitter, 0),
                         text_of_input(emitter, 1), "0", "0"));
}

static void emit_trap(struct emitter *emitter)
{
    EMIT(emitter, "%s; return;",
         text_of_service(emitter, (union op){.code = OP_TRAP}, "0", "0", "0", "t"));
}

void emit_unguarded(struct emitter *emitter)
{
    static void (*const emitters[FAMILY_NOTHING + 1])(struct emitter *) = {
        [FAMILY_VALUE] = emit_value,     [FAMILY_FLOAT] = emit_value,
        [FAMILY_CARRY] = emit_value,     [FAMILY_MOVE] = emit_move,
        [FAMILY_COMPARE] = emit_compare, [FAMILY_ADDRESS] = emit_memory,
        [FAMILY_IN_SPACE] = emit_memory, [FAMILY_LOAD] = emit_memory,
        [FAMILY_STORE] = emit_memory,    [FAMILY_ATOMIC] = emit_memory,
        [FAMILY_COPY] = emit_memory,     [FAMILY_BRANCH] = emit_branch,
        [FAMILY_CALL] = emit_call,       [FAMILY_RETURN] = emit_return,
        [FAMILY_EXIT] = emit_exit,       [FAMILY_TRAP] = emit_trap,
        [FAMILY_BARRIER] = emit_barrier, [FAMILY_ARRIVE] = emit_arrival,
        [FAMILY_WARP] = emit_warp};
    if (emitters[emitter->at->pattern->family])
        emitters[emitter->at->pattern->family](emitter);
}

/* For the reader of a translation. A mnemonic may have a comment inside it, which is cut off. */
static void emit_mnemonic(struct emitter *emitter)
{
    struct token mnemonic = emitter->at->mnemonic;
    size_t length = 0;

    while (length < mnemonic.length && mnemonic.text[length] > ' ' && mnemonic.text[length] != '/')
        length++;
    if (length)
        EMIT(emitter, "/* %.*s */ ", (int)length, mnemonic.text);
}

static void emit_instruction(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;

    if (at->is_target)
        EMIT(emitter, "at%u_%td:;\n", emitter->routine->number,
             at - emitter->routine->instructions);

    emit_mnemonic(emitter);
    if (at->guard.kind != OPERAND_SINK)
        EMIT(emitter, "if (%s) {", text_of_operand(emitter, &at->guard, TYPE_PRED));
    emit_unguarded(emitter);
    fputs(at->guard.kind != OPERAND_SINK ? "}\n" : "\n", emitter->out);
}

void emit_registers(struct emitter *emitter)
{
    const struct routine *routine = emitter->routine;

    for (size_t i = 0; i < routine->register_count; i++)
        if (!routine->registers[i]->is_spilled)
            EMIT(emitter, "%s r%zu;", routine->registers[i]->bits > 32 ? "ulong" : "uint", i);
}

static void emit_routine(struct emitter *emitter)
{
    const struct routine *routine = emitter->routine;

    EMIT(emitter, "{\n");
    emit_registers(emitter);
    EMIT(emitter, "\nroutine%u:;", routine->number);
    emit_entry(emitter);
    EMIT(emitter, "\n");
    for (emitter->at = routine->instructions; emitter->at < routine->instructions + routine->count;
         emitter->at++)
        emit_instruction(emitter);
    EMIT(emitter, "}\n");
}

/* The labels that every routine jumps to: to resume, yield, exit or fault. */
static void emit_ending(struct emitter *emitter)
{
    bool has_calls = emitter->translation->has_calls;

    EMIT(emitter, "dispatch: switch (resume) {\ncase 0: goto start;\n");
    for (unsigned resume = 1; resume <= emitter->resumes; resume++)
        EMIT(emitter, "case %u: goto resume%u;\n", resume, resume);
    EMIT(emitter, "default: __builtin_unreachable(); }\n");
    EMIT(emitter, "bad_target: %s; return;\n",
         text_of_service(emitter, (union op){.code = OP_BAD_TARGET}, "0", "0", "0", "t"));
    EMIT(emitter, "overflow: %s; return;\n",
         text_of_service(emitter, (union op){.code = OP_OVERFLOW}, "0", "0", "0", "t"));
    EMIT(emitter, "yield: %s continue;\n",
         has_calls ? "t->stack = stack; t->local_top = top;" : "");
    EMIT(emitter, "done: stops += %d; %s continue;\n", STOP_AT_EXIT,
         emitter->resumes ? TEXT(emitter, "t->resume = 0; t->wait = %d;", WAIT_FOREVER) : "");
    EMIT(emitter, "begin: resume = %s; stack = t->stack; top = %s; goto dispatch;\n",
         emitter->resumes ? "t->resume" : "0", has_calls ? "t->local_top" : "0");
    EMIT(emitter, "start: %s %s goto routine0;\n}}}\n", emitter->resumes ? "t->spins = 0;" : "",
         has_calls ? "stack = t->first_stack; top = t->call_path = 0;" : "");
}

/* The accesses that need a bounds check. */
static size_t count_checks(const struct translation *translation)
{
    size_t count = 0;

    for (const struct routine *routine = translation->first; routine; routine = routine->next)
        for (const struct instruction *at = routine->instructions;
             at < routine->instructions + routine->count; at++)
            count += at->pattern->family >= FAMILY_LOAD && at->pattern->family <= FAMILY_COPY &&
                     at->space != SPACE_PARAM;
    return count;
}

size_t emit_kernel(struct translation *translation, FILE *out)
{
    struct emitter emitter = {.translation = translation,
                              .out = out,
                              .is_large = count_checks(translation) > MOST_INLINE_CHECKS};
    uint64_t addresses = round_up(translation->first->parameter_size, FRAME_ALIGNMENT);

    fputs(kernel_prelude, out);
    EMIT(&emitter,
         "#define ADDRESS(i) AT(ulong, PARAMETERS + %" PRIu64 " + 8 * i)\n"
         "#define CACHE(i) ((global struct range_cache *)(PARAMETERS + %" PRIu64 ") + i)\n",
         addresses, addresses + sizeof(uint64_t) * translation->address_count);
    EMIT(&emitter,
         "kernel __attribute__((reqd_work_group_size(1, 1, 1))) void run(ulong envs) {\n"
         "global struct kernel_env *env = (global struct kernel_env *)AT(ulong, envs + 8 * "
         "get_group_id(0));\n"
         "for (ulong stops = 0, count; (count = serve(env, %#x, stops, 0, 0, 0));) {\n",
         OP_NEXT_ROUND);
    emit_vectorized(&emitter);
    EMIT(&emitter,
         "ulong ready = env->ready, end = ready + 8 * count, shared = env->shared;\n"
         "uint shared_size = env->shared_size;\n"
         "for (stops = 0; ready != end; ready += 8) {\n"
         "global struct thread *t = (global struct thread *)AT(ulong, ready);\n"
         "ulong stack, v, p; uint top, resume; %s\n"
         "global struct kernel_env *dims = env; goto begin;\n",
         /* Otherwise LLVM hoists thousands of values out of the loop, and spills them all. */
         emitter.is_large ? "__asm__ volatile(\"\" : \"+r\"(env));" : "");
    for (emitter.routine = translation->first; emitter.routine;
         emitter.routine = emitter.routine->next)
        emit_routine(&emitter);
    emit_ending(&emitter);
    return emitter.caches;
}
