/* Addresses and accesses. One comparison checks both an access's bounds and its alignment: the
 * offset is rotated, so that any low bit makes it huge. Only a miss goes to the service. */
#include "fakecuda/ptx/emitter.h"

#include <string.h>

const char *text_of_variable(struct emitter *emitter, const struct variable *variable)
{
    if (variable->space == SPACE_GLOBAL)
        return TEXT(emitter, "ADDRESS(%" PRIu64 ")", variable->offset);
    if (variable->space == SPACE_LOCAL)
        return TEXT(emitter, "(top + %" PRIu64 ")", variable->offset);
    return TEXT(emitter, "%" PRIu64 "UL",
                variable->offset + (variable->space == SPACE_PARAM ? PARAMETER_BASE : 0));
}

const char *text_of_generic(struct emitter *emitter, enum space space, const char *address)
{
    if (space == SPACE_SHARED)
        return TEXT(emitter, "(%" PRIu64 "UL + (uint)%s)", SHARED_BASE, address);
    if (space == SPACE_LOCAL)
        return TEXT(emitter, "(%" PRIu64 "UL + ((ulong)t->index << %d) + (uint)%s)", LOCAL_BASE,
                    SPACE_BITS, address);
    return address;
}

const char *text_of_address(struct emitter *emitter, const struct operand *operand)
{
    bool is_narrow = operand->kind == OPERAND_REGISTER && operand->reg->bits < 64;
    return text_of_operand(emitter, operand, is_narrow ? TYPE_U32 : TYPE_U64);
}

static void emit_check(struct emitter *emitter, union op op, const char *address)
{
    bool is_shared = op.variant == SPACE_SHARED,
         has_cache = !is_shared && op.variant != SPACE_LOCAL;
    const char *cache = has_cache ? TEXT(emitter, "CACHE(%zu)", emitter->caches++) : NULL;
    unsigned first = is_shared && !emitter->translation->uses_reserved_shared ? RESERVED_SHARED : 0,
             shift = op.size_shift;

    if (emitter->is_large)
        EMIT(emitter, "p = in_%s(env, (ulong)t, %s, %#" PRIx64 "UL%s%s);",
             cache       ? "range"
             : is_shared ? "shared"
                         : "local",
             address, op.packed, cache ? ", " : "", cache ? cache : "");
    else if (cache)
        EMIT(emitter,
             "p = %s - %s->start; if (RARELY(rotate_right(p, %u) >= %s->count)) {if (!(p = %s)) "
             "return;} "
             "else p += %s->bytes;",
             address, cache, shift, cache,
             text_of_service(emitter, op, TEXT(emitter, "p + %s->start", cache), "0",
                             TEXT(emitter, "(ulong)%s", cache), "t"),
             cache);
    else
        EMIT(emitter,
             "p = (uint)%s - %uU; if (RARELY(rotate_right(p, %u) >= %s >> %u)) {%s; return;} p += "
             "%s;",
             address, first, shift, is_shared ? "shared_size" : "env->local_size", shift,
             text_of_service(emitter, op, TEXT(emitter, "(uint)p + %uU", first), "0", "0", "t"),
             is_shared ? "shared" : "t->locals");
}

/* Checks an access, and sets `p` to its host address. */
static void emit_location(struct emitter *emitter, const struct operand *operand, enum space space,
                          unsigned size, bool writes)
{
    const struct variable *variable = operand->kind == OPERAND_VARIABLE ? operand->variable : NULL;
    const char *address = text_of_address(emitter, operand);

    space = variable && (space == SPACE_GENERIC || space == SPACE_PARAM) ? variable->space : space;
    if (variable && variable->space == space &&
        (space == SPACE_LOCAL || (space == SPACE_PARAM && !writes)) &&
        saturating_add(operand->offset, size) <= variable->size) {
        EMIT(emitter, "p = %s + %" PRIu64 ";",
             space == SPACE_LOCAL ? "t->locals + top" : "PARAMETERS",
             variable->offset + operand->offset);
        return;
    }
    emit_check(emitter,
               (union op){.code = OP_LOCATE,
                          .size_shift = (uint8_t)__builtin_ctz(size),
                          .variant = (uint8_t)space,
                          .flags = writes ? FLAG_WRITE : 0},
               address);
}

static void emit_transfer(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const struct operand *data = &at->operands[!at->results];
    unsigned bits = type_of(at, 0)->bits;

    if (instruction_yields(at))
        emit_yield(emitter, WAIT_STEP);
    if (data->kind == OPERAND_LIST && data->count != at->lanes)
        fail_invalid(emitter->translation, data->token, "the vector has the wrong length");
    emit_location(emitter, &at->operands[at->results], at->space, at->lanes * bits / 8,
                  !at->results);
    for (unsigned lane = 0; lane < at->lanes; lane++) {
        const struct operand *item = operand_item(data, lane);
        const char *cell = TEXT(emitter, "AT(%s%s, p + %u)", at->is_ordered ? "volatile " : "",
                                text_of_width(bits), lane * bits / 8);
        if (at->results)
            emit_result(emitter, item, at->op.types[0], cell);
        else if (item->kind != OPERAND_SINK)
            EMIT(emitter, "%s = %s;", cell, text_of_operand(emitter, item, at->op.types[0]));
    }
}

static void emit_atomic(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;

    emit_location(emitter, &at->operands[at->results], at->space, type_of(at, 0)->bits / 8, true);
    EMIT(emitter, "v = %s;",
         text_of_service(emitter, at->op, "p", text_of_input(emitter, at->results + 1),
                         text_of_input(emitter, at->results + 2), "0"));
    if (at->results)
        emit_result(emitter, &at->operands[0], type_of_input(at, 0), "v");
}

/* An address operand plus the emitted loop's counter, `i`. */
static struct operand offset_by_i(struct emitter *emitter, size_t index)
{
    const struct operand *start = &emitter->at->operands[index];

    return (struct operand){.kind = OPERAND_SPECIAL,
                            .special = TEXT(emitter, "%s + i", text_of_address(emitter, start))};
}

/* cp.async.bulk. A copy into shared memory also reports its size to an mbarrier. */
static void emit_bulk_copy(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    bool is_load = at->op.variant == MBARRIER_COMPLETE;
    struct operand to = offset_by_i(emitter, 0), from = offset_by_i(emitter, 1);

    EMIT(emitter, "for (uint i = 0; i < %s; i += 16) {", text_of_input(emitter, 2));
    emit_location(emitter, &to, is_load ? SPACE_SHARED : SPACE_GLOBAL, 16, true);
    EMIT(emitter, "v = p;");
    emit_location(emitter, &from, is_load ? SPACE_GLOBAL : SPACE_SHARED, 16, false);
    EMIT(emitter, "AT(ulong, v) = AT(ulong, p); AT(ulong, v + 8) = AT(ulong, p + 8);}");
    if (!is_load)
        return;
    emit_location(emitter, &at->operands[3], SPACE_SHARED, sizeof(uint64_t), true);
    EMIT(emitter, "%s;",
         text_of_service(emitter, at->op, "p", text_of_input(emitter, 2), "0", "0"));
}

/* cp.async, done at once. What lies beyond the source's size becomes zeroes. */
static void emit_async_copy(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const struct operand *extra = &at->operands[min_u64(at->count - 1, 3)];
    unsigned extra_bits = at->count > 3 && extra->kind == OPERAND_REGISTER ? extra->reg->bits : 0;
    bool is_predicate = extra_bits == 1, is_hint = extra_bits == 64;
    uint64_t size = 0;

    if (!token_number(at->operands[2].token, false, 0, &size) ||
        (size != 4 && size != 8 && size != 16))
        fail_invalid(emitter->translation, at->operands[2].token, "expected 4, 8 or 16");
    emit_location(emitter, &at->operands[0], SPACE_SHARED, (unsigned)size, true);
    EMIT(emitter,
         "v = p; for (uint i = 0, count = %s; i < %" PRIu64
         "; i++) {AT(uchar, v + i) = 0; if (i >= count) continue;",
         at->count == 3 || is_hint ? "16"
         : is_predicate ? TEXT(emitter, "%s ? 0 : 16", text_of_operand(emitter, extra, TYPE_PRED))
                        : text_of_input(emitter, 3),
         size);
    struct operand source = offset_by_i(emitter, 1);
    emit_location(emitter, &source, SPACE_GLOBAL, 1, false);
    EMIT(emitter, "AT(uchar, v + i) = AT(uchar, p);}");
}

static void emit_conversion(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const char *address = text_of_input(emitter, 1);
    bool is_to = at->pattern->expression;

    if (is_to && at->space == SPACE_SHARED)
        address = TEXT(emitter, "(uint)(%s - %" PRIu64 "UL)", address, SHARED_BASE);
    else if (is_to && at->space == SPACE_LOCAL)
        address =
            TEXT(emitter, "(uint)(%s - %s)", address, text_of_generic(emitter, SPACE_LOCAL, "0"));
    else if (!is_to)
        address = text_of_generic(emitter, at->space, address);
    emit_result(emitter, &at->operands[0], TYPE_U64, address);
}

static void emit_space_test(struct emitter *emitter)
{
    static const struct {
        uint64_t start, size;
    } spans[SPACE_COUNT] = {[SPACE_SHARED] = {SHARED_BASE, SPACE_SIZE},
                            [SPACE_LOCAL] = {LOCAL_BASE, LOCAL_SPAN},
                            [SPACE_PARAM] = {PARAMETER_BASE, SPACE_SIZE},
                            [SPACE_GLOBAL] = {SHARED_BASE, LOCAL_BASE + LOCAL_SPAN - SHARED_BASE}};
    const struct instruction *at = emitter->at;

    if (at->space == SPACE_CONST) /* constants are in global memory here */
        fail_unsupported(emitter->translation, at->mnemonic);
    emit_result(emitter, &at->operands[0], TYPE_PRED,
                TEXT(emitter, "%s - %" PRIu64 "UL %s %" PRIu64 "UL", text_of_input(emitter, 1),
                     spans[at->space].start, at->space == SPACE_GLOBAL ? ">=" : "<",
                     spans[at->space].size));
}

void emit_memory(struct emitter *emitter)
{
    switch (emitter->at->pattern->family) {
    case FAMILY_ADDRESS:
        emit_conversion(emitter);
        break;
    case FAMILY_IN_SPACE:
        emit_space_test(emitter);
        break;
    case FAMILY_ATOMIC:
        emit_atomic(emitter);
        break;
    case FAMILY_COPY:
        (emitter->at->op.code ? emit_bulk_copy : emit_async_copy)(emitter);
        break;
    default:
        emit_transfer(emitter);
    }
}
