/* A short kernel whose addresses and branches don't depend on what it loads, such as saxpy, gets a
 * fast path through a block: one loop over the threads checks every access and makes none, and a
 * second makes them unchecked. Neither has an exit, so both can be vectorized. If any check fails,
 * the block takes the usual path instead, which refills the range caches or finds the fault. */
#include "fakecuda/ptx/emitter.h"

#define MOST_INSTRUCTIONS 150

static void note_loaded(struct reg *reg, bool is_result, void *depends)
{
    *(bool *)depends |= !is_result && reg->is_from_memory;
}

static void spread_loaded(struct reg *reg, bool is_result, void *changed)
{
    *(bool *)changed |= is_result && !reg->is_from_memory;
    reg->is_from_memory |= is_result;
}

static bool is_access(const struct instruction *at)
{
    return at->pattern->family == FAMILY_LOAD || at->pattern->family == FAMILY_STORE;
}

static bool reads_parameter(const struct instruction *at)
{
    const struct operand *address = at->pattern->family == FAMILY_LOAD ? &at->operands[1] : NULL;

    return address && address->kind == OPERAND_VARIABLE &&
           address->variable->space == SPACE_PARAM &&
           saturating_add(address->offset, at->lanes * type_of(at, 0)->bits / 8) <=
               address->variable->size;
}

static bool depends_on_load(const struct instruction *at)
{
    bool depends = at->pattern->family == FAMILY_LOAD && !reads_parameter(at);

    instruction_visit(at, note_loaded, &depends);
    return depends;
}

static bool is_from_memory(const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reg->is_from_memory;
}

static bool fits(const struct instruction *at, size_t index)
{
    enum family family = at->pattern->family;

    for (size_t i = 0; i < at->count; i++)
        if (at->operands[i].kind == OPERAND_SPECIAL &&
            !text_starts_with(at->operands[i].special, "dims->") &&
            !text_starts_with(at->operands[i].special, "t->tid"))
            return false;
    if (is_access(at))
        return !is_from_memory(&at->guard) && !at->is_ordered &&
               !is_from_memory(&at->operands[at->results]) &&
               (reads_parameter(at) || at->space == SPACE_GLOBAL);
    if (family == FAMILY_BRANCH || family == FAMILY_RETURN)
        return !is_from_memory(&at->guard) &&
               (!at->count ||
                (at->operands[0].kind == OPERAND_LABEL && at->operands[0].label > index));
    return family == FAMILY_VALUE || family == FAMILY_FLOAT || family == FAMILY_MOVE ||
           family == FAMILY_COMPARE || (family == FAMILY_ADDRESS && at->space == SPACE_GLOBAL);
}

static bool can_vectorize(const struct routine *kernel)
{
    bool can = kernel->count <= MOST_INSTRUCTIONS && !kernel->local_size;

    for (bool changed = can; changed;) {
        changed = false;
        for (size_t i = 0; i < kernel->count; i++)
            if (depends_on_load(&kernel->instructions[i]))
                instruction_visit(&kernel->instructions[i], spread_loaded, &changed);
    }
    for (size_t i = 0; can && i < kernel->count; i++)
        can = fits(&kernel->instructions[i], i);
    for (size_t i = 0; can && i < kernel->register_count; i++)
        can = !kernel->registers[i]->is_spilled;
    return can;
}

static const struct operand *lane_of(const struct instruction *at, unsigned lane)
{
    const struct operand *data = &at->operands[!at->results];
    return data->kind == OPERAND_LIST ? &data->items[min_u64(lane, data->count - 1)] : data;
}

/* Copies the parameters and range caches to variables, which LLVM knows that no store changes. */
static void emit_constants(struct emitter *emitter)
{
    size_t cache = 0;

    for (size_t i = 0; i < emitter->routine->count; i++) {
        const struct instruction *at = &emitter->routine->instructions[i];
        unsigned bits = type_of(at, 0)->bits;
        for (unsigned lane = 0; reads_parameter(at) && lane < at->lanes; lane++)
            EMIT(emitter, "ulong given%zu_%u = AT(%s, PARAMETERS + %" PRIu64 ");", i, lane,
                 text_of_width(bits),
                 at->operands[1].variable->offset + at->operands[1].offset + lane * bits / 8);
        if (is_access(at) && !reads_parameter(at))
            EMIT(emitter,
                 "struct range_cache cache%zu = *CACHE(%zu); global char *base%zu = (global char "
                 "*)(cache%zu.bytes - cache%zu.start);",
                 i, cache++, i, i, i);
    }
}

static void emit_access(struct emitter *emitter, size_t index, bool only_checks)
{
    const struct instruction *at = emitter->at;
    const char *address = text_of_address(emitter, &at->operands[at->results]);
    unsigned bits = type_of(at, 0)->bits;

    if (only_checks && !reads_parameter(at)) {
        EMIT(emitter, "misses |= rotate_right(%s - cache%zu.start, %d) >= cache%zu.count;", address,
             index, __builtin_ctz(at->lanes * bits / 8), index);
        return;
    }
    EMIT(emitter, "p = %s;", address);
    for (unsigned lane = 0; lane < at->lanes; lane++) {
        const char *cell = reads_parameter(at) ? TEXT(emitter, "given%zu_%u", index, lane)
                                               : TEXT(emitter, "AT(%s, base%zu + p + %u)",
                                                      text_of_width(bits), index, lane * bits / 8);
        if (at->results)
            emit_result(emitter, lane_of(at, lane), at->op.types[0], cell);
        else if (lane_of(at, lane)->kind != OPERAND_SINK)
            EMIT(emitter, "%s = %s;", cell,
                 text_of_operand(emitter, lane_of(at, lane), at->op.types[0]));
    }
}

static void emit_step(struct emitter *emitter, size_t index, bool only_checks)
{
    const struct instruction *at = emitter->at;
    enum family family = at->pattern->family;

    EMIT(emitter, "\nstep%d_%zu:;", only_checks, index);
    if (only_checks && !is_access(at) && depends_on_load(at))
        return;
    EMIT(emitter, "if (%s) {",
         at->guard.kind == OPERAND_SINK ? "1" : text_of_operand(emitter, &at->guard, TYPE_PRED));
    if (is_access(at))
        emit_access(emitter, index, only_checks);
    else if (family == FAMILY_BRANCH)
        EMIT(emitter, "goto step%d_%zu;", only_checks, at->operands[0].label);
    else if (family == FAMILY_RETURN)
        EMIT(emitter, "continue;");
    else
        emit_unguarded(emitter);
    EMIT(emitter, "}");
}

static void emit_loops(struct emitter *emitter, bool only_checks)
{
    EMIT(emitter,
         "\nfor (uint z = 0; z < copy.ntid[2]; z++) for (uint y = 0; y < copy.ntid[1]; y++) {\n"
         "#pragma clang loop vectorize(assume_safety)\n"
         "for (int x = 0; x < (int)copy.ntid[0]; x++) {\n"
         "struct { uint tid[3]; } own = {{x, y, z}}, *t = &own; ulong v, p;");
    emit_registers(emitter);
    for (size_t i = 0; i < emitter->routine->count; i++) {
        emitter->at = &emitter->routine->instructions[i];
        emit_step(emitter, i, only_checks);
    }
    EMIT(emitter, "}}\n");
}

void emit_vectorized(struct emitter *emitter)
{
    emitter->routine = emitter->translation->first;
    if (emitter->is_large || !can_vectorize(emitter->routine))
        return;
    EMIT(emitter, "{ struct kernel_env copy = *env, *dims = &copy; uint misses = 0;");
    emit_constants(emitter);
    emit_loops(emitter, true);
    EMIT(emitter, "if (!misses) {");
    emit_loops(emitter, false);
    EMIT(emitter, "stops = count * %d; continue; }}\n", STOP_AT_EXIT);
}
