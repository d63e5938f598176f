/* Calls. A callee's local frame starts with its parameters and then its results. Its frame on the
 * thread's stack, which no access of the program's can reach, starts with the label to return to.
 */
#include "fakecuda/ptx/emitter.h"

static bool is_in_frame(const struct operand *argument)
{
    return argument->kind == OPERAND_VARIABLE && argument->variable->space == SPACE_LOCAL;
}

static uint64_t size_of_argument(struct emitter *emitter, const struct operand *argument)
{
    if (is_in_frame(argument))
        return argument->variable->size;
    if (argument->kind == OPERAND_LIST || argument->kind == OPERAND_LABEL)
        fail_invalid(emitter->translation, argument->token, "this cannot be passed");
    return sizeof(uint64_t);
}

static uint64_t size_of_list(struct emitter *emitter, const struct operand *list)
{
    uint64_t size = 0;

    for (size_t i = 0; i < list->count; i++)
        size += round_up(size_of_argument(emitter, &list->items[i]), FRAME_ALIGNMENT);
    return size;
}

static const char *text_of_slot(struct emitter *emitter, uint64_t offset)
{
    return TEXT(emitter, "t->locals + top + %" PRIu64, offset);
}

static void emit_copy(struct emitter *emitter, uint64_t to, uint64_t from, uint64_t size)
{
    if (size == sizeof(uint32_t) || size == sizeof(uint64_t))
        EMIT(emitter, "AT(%s, %s) = AT(%s, %s);", text_of_width(8 * (unsigned)size),
             text_of_slot(emitter, to), text_of_width(8 * (unsigned)size),
             text_of_slot(emitter, from));
    else
        EMIT(emitter, "__builtin_memcpy(&AT(char, %s), &AT(char, %s), %" PRIu64 ");",
             text_of_slot(emitter, to), text_of_slot(emitter, from), size);
}

static const char *text_of_argument(struct emitter *emitter, const struct operand *argument)
{
    if (!is_in_frame(argument))
        return text_of_operand(
            emitter, argument,
            argument->kind == OPERAND_NUMBER && (argument->token.text[1] | 0x20) == 'f' ? TYPE_F32
                                                                                        : TYPE_U64);
    return TEXT(emitter, "AT(%s, %s)", text_of_width(8 * (unsigned)argument->variable->size),
                text_of_slot(emitter, argument->variable->offset));
}

static void emit_system_result(struct emitter *emitter, const struct operand *result,
                               const char *value)
{
    if (is_in_frame(result))
        EMIT(emitter, "%s = %s;", text_of_argument(emitter, result), value);
    else
        emit_result(emitter, result, TYPE_U64, value);
}

static void emit_system_call(struct emitter *emitter)
{
    const struct instruction *call = emitter->at;
    const struct operand *arguments = &call->operands[2];
    const char *inputs[4] = {"0", "0", "0", "0"};

    for (size_t i = 0; i < min_u64(arguments->count, COUNT_OF(inputs)); i++)
        inputs[i] = text_of_argument(emitter, &arguments->items[i]);
    emit_yield(emitter, WAIT_STEP); /* so that a warp's output is in lane order */
    EMIT(emitter, "t->value = %s; if (!%s) return;", inputs[3],
         text_of_service(emitter, call->op, inputs[0], inputs[1], inputs[2], "t"));
    if (call->operands[0].count)
        emit_system_result(emitter, &call->operands[0].items[0], "t->value");
}

static bool can_take(struct emitter *emitter, const struct routine *callee)
{
    const struct operand *operands = emitter->at->operands;

    return !callee->is_kernel && callee->parameter_size == size_of_list(emitter, &operands[2]) &&
           callee->result_size == size_of_list(emitter, &operands[0]);
}

static void emit_jump_to_callee(struct emitter *emitter)
{
    const struct instruction *call = emitter->at;

    if (call->callee && !can_take(emitter, call->callee))
        fail_invalid(emitter->translation, call->operands[1].token,
                     "the call does not fit this function");
    if (call->callee) {
        EMIT(emitter, "goto routine%u;", call->callee->number);
        return;
    }
    for (const struct routine *callee = emitter->translation->first; callee; callee = callee->next)
        if (can_take(emitter, callee) &&
            image_takes_address(emitter->translation->image, callee->symbol))
            EMIT(emitter, "if (v == %" PRIu64 "UL) goto routine%u;",
                 ptx_function_address(callee->symbol), callee->number);
    EMIT(emitter, "goto bad_target;");
}

/* Only a recursive kernel can outgrow the frames that were laid out for it. */
static void emit_overflow_check(struct emitter *emitter, uint64_t local_size, uint64_t stack_size)
{
    if (emitter->translation->is_recursive)
        EMIT(emitter,
             "if (top + %" PRIu64 " > env->local_size || stack - t->first_stack + %" PRIu64
             " > env->stack_size) goto overflow;",
             local_size, stack_size);
}

void emit_call(struct emitter *emitter)
{
    const struct instruction *call = emitter->at;
    const struct routine *routine = emitter->routine;
    const struct operand *results = &call->operands[0], *arguments = &call->operands[2];
    uint64_t offset = routine->local_size;

    if (call->op.code) {
        emit_system_call(emitter);
        return;
    }
    unsigned resume = ++emitter->resumes;
    if (emitter->translation->is_recursive)
        emit_fault_check(emitter);
    emit_overflow_check(emitter, offset + size_of_list(emitter, arguments),
                        routine->stack_size + FRAME_ALIGNMENT);
    for (size_t i = 0; i < arguments->count; i++) {
        const struct operand *one = &arguments->items[i];
        if (is_in_frame(one))
            emit_copy(emitter, offset, one->variable->offset, one->variable->size);
        else
            EMIT(emitter, "AT(ulong, %s) = %s;", text_of_slot(emitter, offset),
                 text_of_argument(emitter, one));
        offset += round_up(size_of_argument(emitter, one), FRAME_ALIGNMENT);
    }
    if (!call->callee)
        EMIT(emitter, "v = %s;", text_of_operand(emitter, &call->operands[1], TYPE_U64));
    if (routine->is_kernel)
        EMIT(emitter, "t->kernel_position = %u;", resume);
    EMIT(emitter,
         "stack += %" PRIu64 "; top += %" PRIu64
         "; AT(uint, stack) = %u; AT(uint, stack + 4) = t->call_path; t->call_path = t->call_path "
         "* 1000003 + %u;",
         routine->stack_size, routine->local_size, resume, resume);
    emit_jump_to_callee(emitter);
    EMIT(emitter,
         "\nresume%u: t->call_path = AT(uint, stack + 4); stack -= %" PRIu64 "; top -= %" PRIu64
         ";",
         resume, routine->stack_size, routine->local_size);
    for (size_t i = 0; i < results->count; i++) {
        const struct operand *one = &results->items[i];
        if (is_in_frame(one))
            emit_copy(emitter, one->variable->offset, offset, one->variable->size);
        else
            emit_result(emitter, one, TYPE_U64,
                        TEXT(emitter, "AT(ulong, %s)", text_of_slot(emitter, offset)));
        offset += round_up(size_of_argument(emitter, one), FRAME_ALIGNMENT);
    }
}

void emit_entry(struct emitter *emitter)
{
    const struct routine *routine = emitter->routine;

    emit_overflow_check(emitter, routine->local_size, routine->stack_size);
    for (const struct variable *parameter = routine->parameters; parameter;
         parameter = parameter->next)
        if (parameter->reg)
            emit_result(emitter, &(struct operand){.kind = OPERAND_REGISTER, .reg = parameter->reg},
                        TYPE_U64,
                        TEXT(emitter, "AT(ulong, %s)", text_of_slot(emitter, parameter->offset)));
}

void emit_return(struct emitter *emitter)
{
    for (const struct variable *result = emitter->routine->results; result; result = result->next)
        if (result->reg)
            EMIT(emitter, "AT(ulong, %s) = %s;", text_of_slot(emitter, result->offset),
                 text_of_register(emitter, result->reg));
    fputs(emitter->routine->is_kernel ? "goto done;" : "resume = AT(uint, stack); goto dispatch;",
          emitter->out);
}
