/* Gathers all that a kernel calls and uses, and lays out its memory. */
#include "fakecuda/ptx/pattern.h"
#include "fakecuda/ptx/translate.h"

#include <string.h>

#define FUNCTION_HASH_BITS 36
#define DEEPEST_CALL 2000
#define LARGEST_SHARED ((uint64_t)1 << 20)

static const struct {
    const char *name;
    enum opcode operation;
    size_t arguments;
} system_calls[] = {{"vprintf", OP_PRINT, 2},
                    {"__assertfail", OP_ASSERT, 5},
                    {"malloc", OP_ALLOCATE, 1},
                    {"free", OP_FREE, 1}};

static void *linked(const struct translation *translation, const struct ptx_symbol *symbol)
{
    return (void *)(uintptr_t)map_get(translation->linked, hash_mix(0, (uintptr_t)symbol));
}

static void *link_new(struct translation *translation, const struct ptx_symbol *symbol, size_t size)
{
    void *made = translation_alloc(translation, 1, size);

    translation_put(translation, translation->linked, hash_mix(0, (uintptr_t)symbol), made);
    return made;
}

static struct variable *link_variable(struct translation *translation,
                                      const struct ptx_symbol *symbol)
{
    struct variable *variable = linked(translation, symbol);

    if (variable)
        return variable;
    variable = link_new(translation, symbol, sizeof *variable);
    if (symbol->kind == PTX_VARIABLE) {
        translation_grow(translation, &translation->addresses, translation->address_count,
                         &translation->address_room, sizeof(size_t));
        *variable = (struct variable){.space = SPACE_GLOBAL, .offset = translation->address_count};
        translation->addresses[translation->address_count++] = symbol->variable;
        return variable;
    }
    *variable = (struct variable){.space = SPACE_SHARED,
                                  .is_dynamic = symbol->kind == PTX_DYNAMIC_SHARED,
                                  .size = symbol->size,
                                  .alignment = symbol->alignment,
                                  .next = translation->shared};
    return translation->shared = variable;
}

void link_name(struct translation *translation, const struct routine *routine,
               struct operand *operand)
{
    const struct ptx_symbol *symbol = image_find_symbol(translation->image, routine->symbol->source,
                                                        operand->token.text, operand->token.length);

    if (!symbol)
        fail_invalid(translation, operand->token, "this name is not declared");
    if (symbol->kind == PTX_FUNCTION || symbol->kind == PTX_KERNEL ||
        symbol->kind == PTX_DECLARED_FUNCTION) {
        operand->kind = OPERAND_FUNCTION;
        operand->function = symbol;
    } else if (symbol->kind == PTX_DECLARED) {
        fail_unsupported(translation, operand->token);
    } else {
        operand->kind = OPERAND_VARIABLE;
        operand->variable = link_variable(translation, symbol);
    }
}

static struct routine *link_routine(struct translation *translation,
                                    const struct ptx_symbol *symbol)
{
    struct routine *routine = linked(translation, symbol);

    if (routine)
        return routine;
    routine = link_new(translation, symbol, sizeof *routine);
    routine->symbol = symbol;
    routine->number = translation->last ? translation->last->number + 1 : 0;
    *(translation->last ? &translation->last->next : &translation->first) = routine;
    return translation->last = routine;
}

static void link_system_call(struct translation *translation, struct instruction *call)
{
    struct token name = call->operands[1].token;

    for (size_t i = 0; i < COUNT_OF(system_calls); i++)
        if (token_is(name, system_calls[i].name) &&
            call->operands[2].count == system_calls[i].arguments)
            call->op.code = (uint8_t)system_calls[i].operation;
    if (!call->op.code)
        translation_fail(
            translation, CUDA_ERROR_NOT_SUPPORTED, "it calls %.*s, of which there is no PTX%s",
            (int)min_u64(name.length, 200), name.text,
            memmem(name.text, name.length, "cuda", 4) ? " (dynamic parallelism is not supported)"
                                                      : "");
    translation->is_serial |= call->op.code != OP_ASSERT;
}

static void link_call(struct translation *translation, struct instruction *call)
{
    const struct operand *target = &call->operands[1];
    const struct image *image = translation->image;

    if (target->kind == OPERAND_FUNCTION && target->function->kind == PTX_DECLARED_FUNCTION) {
        link_system_call(translation, call);
        return;
    }
    translation->has_calls = true;
    if (target->kind == OPERAND_FUNCTION && target->function->kind == PTX_FUNCTION) {
        call->callee = link_routine(translation, target->function);
        return;
    }
    if (target->kind != OPERAND_REGISTER)
        fail_invalid(translation, target->token, "this cannot be called");
    for (size_t i = 0; !translation->calls_indirectly && i < image->symbol_count; i++)
        if (image->symbols[i].kind == PTX_FUNCTION &&
            image_takes_address(image, &image->symbols[i]))
            link_routine(translation, &image->symbols[i]);
    translation->calls_indirectly = true;
}

static void count_register(struct reg *reg, bool is_result, void *instruction)
{
    const struct instruction *user = instruction;
    enum opcode operation = user->op.code;

    ++*(is_result ? &reg->definitions : &reg->uses);
    reg->nan_is_observable |= !is_result && !(operation >= OP_ADD && operation < OP_CONVERT);
}

/* Only through these accesses can one thread see another's progress. */
static bool is_coherent(const struct instruction *instruction)
{
    return instruction->pattern->family == FAMILY_ATOMIC || instruction->is_ordered;
}

/* Counts each register's definitions and uses, and links the routine's calls. */
static void scan_routine(struct translation *translation, struct routine *routine)
{
    for (struct instruction *at = routine->instructions;
         at < routine->instructions + routine->count; at++) {
        instruction_visit(at, count_register, at);
        if (at->pattern->family == FAMILY_CALL)
            link_call(translation, at);
        translation->is_serial |= is_coherent(at) && at->space != SPACE_SHARED &&
                                  at->space != SPACE_LOCAL && at->op.code != OP_MBARRIER;
    }
    for (const struct variable *parameter = routine->parameters; parameter;
         parameter = parameter->next)
        if (parameter->reg)
            parameter->reg->definitions++;
    for (const struct variable *result = routine->results; result; result = result->next) {
        if (result->reg) {
            result->reg->uses++;
            result->reg->nan_is_observable = result->reg->is_spilled = true;
        }
    }
}

/* Whether it may use a value that another thread is about to write. */
static bool polls(const struct instruction *at)
{
    if (at->pattern->family == FAMILY_CALL)
        return at->callee ? at->callee->polls : !at->op.code;
    return is_coherent(at) && at->results &&
           (at->operands[0].kind != OPERAND_REGISTER || at->operands[0].reg->uses);
}

/* A loop that polls must let the thread that it waits for run. */
static void find_spins(struct routine *routine)
{
    size_t after_poll = 0;

    for (size_t i = 0; i < routine->count; i++) {
        struct instruction *at = &routine->instructions[i];
        after_poll = polls(at) ? i + 1 : after_poll;
        if (at->pattern->family != FAMILY_BRANCH)
            continue;
        const struct operand *target = &at->operands[at->count - 1];
        for (size_t j = 0; j < operand_length(target); j++) {
            size_t label = operand_item(target, j)->label;
            routine->instructions[label].is_target = true;
            at->may_spin |= label < after_poll;
        }
    }
}

static void find_polls(struct translation *translation)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (struct routine *routine = translation->first; routine; routine = routine->next)
            for (size_t i = 0; !routine->polls && i < routine->count; i++)
                changed |= routine->polls = polls(&routine->instructions[i]);
    }
}

/* In the order of declaration, which is the reverse of the list's. Dynamic arrays all start after
 * the static ones. */
static void lay_out_shared(struct translation *translation)
{
    uint64_t top = RESERVED_SHARED, alignment = FRAME_ALIGNMENT;
    struct variable *ordered = NULL;

    for (struct variable *variable = translation->shared, *next; variable; variable = next) {
        next = variable->next;
        variable->next = ordered;
        ordered = variable;
    }
    for (struct variable *variable = ordered; variable; variable = variable->next) {
        variable->offset = round_up(top, variable->alignment);
        top = variable->is_dynamic ? top : saturating_add(variable->offset, variable->size);
        alignment = variable->is_dynamic ? max_u64(alignment, variable->alignment) : alignment;
    }
    top = round_up(top, alignment);
    if (top > LARGEST_SHARED)
        translation_fail(translation, CUDA_ERROR_INVALID_PTX, "it declares too much shared memory");
    for (struct variable *variable = ordered; variable; variable = variable->next)
        variable->offset = variable->is_dynamic ? top : variable->offset;
    translation->shared_size = top - RESERVED_SHARED;
}

void link_kernel(struct translation *translation, const struct ptx_symbol *kernel)
{
    for (struct routine *routine = link_routine(translation, kernel); routine;
         routine = routine->next) {
        parse_routine(translation, routine);
        scan_routine(translation, routine);
    }
    find_polls(translation);
    for (struct routine *routine = translation->first; routine; routine = routine->next)
        find_spins(routine);
    lay_out_shared(translation);
}

static void measure_call_depth(struct translation *translation, struct routine *routine,
                               unsigned depth)
{
    uint64_t local = 0, stack = 0;

    translation->is_recursive |= routine->is_visiting || depth > DEEPEST_CALL;
    if (routine->is_visiting || routine->stack_depth || depth > DEEPEST_CALL)
        return;
    routine->is_visiting = true;
    for (size_t i = 0; i < routine->count; i++) {
        struct routine *callee = routine->instructions[i].callee;
        if (!callee)
            continue;
        measure_call_depth(translation, callee, depth + 1);
        local = max_u64(local, callee->local_depth);
        stack = max_u64(stack, callee->stack_depth);
    }
    routine->is_visiting = false;
    routine->local_depth = routine->local_size + local;
    routine->stack_depth = routine->stack_size + stack;
}

void lay_out_frames(struct translation *translation)
{
    uint64_t local = 0, stack = 0;

    for (struct routine *routine = translation->first; routine; routine = routine->next)
        routine->local_size = round_up(routine->local_size, translation->local_alignment);
    for (struct routine *routine = translation->first; routine; routine = routine->next) {
        measure_call_depth(translation, routine, 0);
        local = routine->number ? max_u64(local, routine->local_depth) : 0;
        stack = routine->number ? max_u64(stack, routine->stack_depth) : 0;
    }
    if (translation->first && translation->calls_indirectly) {
        translation->is_recursive = true;
        translation->first->local_depth += local;
        translation->first->stack_depth += stack;
    }
}

/* From a hash of its name, so that it is the same in every run and in every kernel. */
uint64_t ptx_function_address(const struct ptx_symbol *function)
{
    return FUNCTION_BASE + (function->key & low_bits(FUNCTION_HASH_BITS)) * 16;
}
