/* Operands, and the instructions that only compute. */
#include "fakecuda/ptx/emitter.h"

#include <string.h>

const char *text_of_width(unsigned bits)
{
    return bits > 32 ? "ulong" : bits > 16 ? "uint" : bits > 8 ? "ushort" : "uchar";
}

const char *text_of_register(struct emitter *emitter, const struct reg *reg)
{
    if (reg->is_spilled)
        return TEXT(emitter, "AT(%s, stack + %" PRIu64 ")", reg->bits > 32 ? "ulong" : "uint",
                    reg->offset);
    return TEXT(emitter, "r%u", reg->number);
}

static const char *text_as(struct emitter *emitter, enum type type, const char *value)
{
    const struct type_info *info = &type_infos[type];

    return TEXT(emitter, "(ulong)(%s)(%s)",
                text_of_width(info->bits) + (info->is_signed && info->lanes == 1), value);
}

static uint64_t bits_of_number(const struct operand *operand, enum type type)
{
    size_t float_size = type == TYPE_F32 ? sizeof(float) : type == TYPE_F64 ? sizeof(double) : 0;
    uint64_t bits = 0;

    token_number(operand->token, operand->is_negated, float_size, &bits);
    return type == TYPE_PRED ? bits != 0 : bits + operand->offset;
}

static const char *text_of_name(struct emitter *emitter, const struct operand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER:
        return text_of_register(emitter, operand->reg);
    case OPERAND_SPECIAL:
        return operand->special;
    case OPERAND_VARIABLE:
        return text_of_variable(emitter, operand->variable);
    case OPERAND_FUNCTION:
        return TEXT(emitter, "%" PRIu64 "UL", ptx_function_address(operand->function));
    default:
        return "0";
    }
}

const char *text_of_operand(struct emitter *emitter, const struct operand *operand, enum type type)
{
    const struct type_info *info = &type_infos[type];

    if (operand->kind == OPERAND_NUMBER)
        return TEXT(
            emitter, "%" PRIu64 "UL",
            extend(bits_of_number(operand, type), info->bits, info->is_signed && info->lanes == 1));
    const char *text = text_of_name(emitter, operand);
    if (type == TYPE_PRED)
        return TEXT(emitter, "(ulong)(%s %s 0)", text, operand->is_negated ? "==" : "!=");
    if (operand->offset)
        text = TEXT(emitter, "%s + %" PRIu64 "UL", text, operand->offset);
    if (operand->is_negated && type == TYPE_F64)
        text = TEXT(emitter, "negate(%s)", text);
    else if (operand->is_negated && info->exponent)
        text =
            TEXT(emitter, "%s ^ %" PRIu64 "UL", text,
                 UINT64_C(1) << (info->bits - 1) | UINT64_C(1) << (info->bits / info->lanes - 1));
    else if (operand->is_negated)
        text = TEXT(emitter, "-(ulong)%s", text);
    return text_as(emitter, type, text);
}

enum type type_of_input(const struct instruction *instruction, size_t index)
{
    const char *letters = instruction->pattern->signature;

    switch (letters[index + (index >= strcspn(letters, "?"))] | 0x20) {
    case 't':
        return instruction->op.types[0];
    case 's':
        return instruction->op.types[1];
    case 'r':
        return instruction->op.types[2];
    case 'w':
        return instruction->op.types[0] + 1;
    case 'u':
        return TYPE_U32;
    case 'p':
        return TYPE_PRED;
    default:
        return TYPE_U64;
    }
}

const char *text_of_input(struct emitter *emitter, size_t index)
{
    const struct instruction *at = emitter->at;
    return index < at->count
               ? text_of_operand(emitter, &at->operands[index], type_of_input(at, index))
               : "0";
}

const char *text_of_service(struct emitter *emitter, union op op, const char *a, const char *b,
                            const char *c, const char *d)
{
    return TEXT(emitter, "serve(env, %#" PRIx64 "UL, %s, %s, %s, (ulong)%s)", op.packed, a, b, c,
                d);
}

void emit_result(struct emitter *emitter, const struct operand *result, enum type type,
                 const char *value)
{
    if (result->kind == OPERAND_REGISTER)
        EMIT(emitter, "%s = %s;", text_of_register(emitter, result->reg),
             text_as(emitter, type, value));
}

static const char *text_of_float(struct emitter *emitter, size_t index)
{
    bool is_double = type_of_input(emitter->at, index) == TYPE_F64;
    return TEXT(emitter, is_double ? "as_double(%s)" : "as_float((uint)%s)",
                text_of_input(emitter, index));
}

static void emit_expression(struct emitter *emitter, const char *expression,
                            const struct type_info *type, bool as_floats)
{
    for (const char *at = expression; *at; at++) {
        if (*at != '$')
            fputc(*at, emitter->out);
        else if (*++at == 'N')
            EMIT(emitter, "%u", type->bits);
        else if (*at == 'S')
            fputs(type->is_signed ? "(long)" : "", emitter->out);
        else
            fputs((as_floats ? text_of_float : text_of_input)(emitter, (size_t)(*at - '0')),
                  emitter->out);
    }
}

static const char *text_of_service_result(struct emitter *emitter)
{
    return text_of_service(
        emitter, emitter->at->op, text_of_input(emitter, 1), text_of_input(emitter, 2),
        text_of_input(emitter, 3),
        emitter->at->pattern->family == FAMILY_CARRY ? "t" : text_of_input(emitter, 4));
}

/* Uses the CPU's arithmetic. Its NaNs have other bits than a GPU's, so they are replaced if some
 * use can tell. */
static void emit_float(struct emitter *emitter, const char *expression)
{
    const struct instruction *at = emitter->at;
    bool is_double = at->op.types[0] == TYPE_F64,
         changes_sign = at->op.code == OP_NEG || at->op.code == OP_ABS;

    fputs(is_double ? "v = as_ulong(" : "v = as_uint(", emitter->out);
    emit_expression(emitter, expression, type_of(at, 0), true);
    fputs(");", emitter->out);
    if (at->operands[0].kind != OPERAND_REGISTER ||
        !(at->operands[0].reg->nan_is_observable || (is_double && changes_sign)))
        return;
    if (is_double)
        EMIT(emitter, "if (RARELY(__builtin_isnan(as_double(v)))) v = %s;",
             text_of_service_result(emitter));
    else
        EMIT(emitter, "if (__builtin_isnan(as_float((uint)v))) v = 0x7fffffff;");
}

/* An expression for a cvt that every CPU does as a GPU does; otherwise NULL. */
static const char *plain_conversion(const struct instruction *at)
{
    const struct type_info *to = type_of(at, 0), *from = type_of(at, 1);

    if (at->op.code != OP_CONVERT || at->op.flags || at->op.rounding > ROUND_NEAREST ||
        from->exponent)
        return NULL;
    if (at->op.types[0] == TYPE_F32)
        return from->is_signed ? "as_uint((float)(long)$1)" : "as_uint((float)$1)";
    if (at->op.types[0] == TYPE_F64)
        return from->is_signed ? "as_ulong((double)(long)$1)" : "as_ulong((double)$1)";
    return to->exponent ? NULL : "$1";
}

void emit_value(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const char *expression =
        at->pattern->expression ? at->pattern->expression : plain_conversion(at);
    bool is_plain_float =
        at->op.types[0] >= TYPE_F32 && !at->op.flags && at->op.rounding <= ROUND_NEAREST;

    if (expression && at->pattern->family != FAMILY_FLOAT) {
        fputs("v = ", emitter->out);
        emit_expression(emitter, expression, type_of(at, 0), false);
        fputc(';', emitter->out);
    } else if (expression && is_plain_float) {
        emit_float(emitter, expression);
    } else {
        EMIT(emitter, "v = %s;", text_of_service_result(emitter));
    }
    emit_result(emitter, &at->operands[0], type_of_input(at, 0), "v");
}

void emit_move(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const struct operand *to = &at->operands[0], *from = &at->operands[1];
    const struct operand *list = to->kind == OPERAND_LIST ? to : from;
    unsigned bits = type_of(at, 0)->bits / (list->kind == OPERAND_LIST ? (unsigned)list->count : 1);
    enum type part = bits == 8 ? TYPE_B8 : bits == 16 ? TYPE_B16 : bits == 32 ? TYPE_B32 : TYPE_B64;

    if (list->kind == OPERAND_LIST && (to->kind == from->kind || bits != type_infos[part].bits))
        fail_unsupported(emitter->translation, at->mnemonic);
    EMIT(emitter, "v = %s", from->kind == OPERAND_LIST ? "0" : text_of_input(emitter, 1));
    for (size_t i = 0; from->kind == OPERAND_LIST && i < from->count; i++)
        EMIT(emitter, " | %s << %zu", text_of_operand(emitter, &from->items[i], part), i * bits);
    fputc(';', emitter->out);
    for (size_t i = 0; to->kind == OPERAND_LIST && i < to->count; i++)
        emit_result(emitter, &to->items[i], part, TEXT(emitter, "v >> %zu", i * bits));
    emit_result(emitter, to, at->op.types[0], "v");
}

/* Sets a bit of `v` for each lane that satisfies the relation. */
static void emit_relation(struct emitter *emitter, enum type type)
{
    static const char *const ordered[] = {
        "0",           "$S$1 < $S$2",        "$1 == $2",     "$S$1 <= $S$2",
        "$S$1 > $S$2", "$1 < $2 || $1 > $2", "$S$1 >= $S$2", "$1 == $1 && $2 == $2"};
    const struct type_info *info = &type_infos[type];
    union op op = emitter->at->op;
    bool is_negated = op.variant & IF_UNORDERED;
    const char *relation = ordered[(is_negated ? ~op.variant : op.variant) & (IF_UNORDERED - 1)];

    op.types[0] = (uint8_t)type;
    if (info->exponent && (type < TYPE_F32 || op.flags & FLAG_FTZ)) {
        EMIT(emitter, "v = %s;",
             text_of_service(emitter, op, text_of_input(emitter, 1), text_of_input(emitter, 2), "0",
                             "0"));
        return;
    }
    fputs(is_negated ? "v = !(" : "v = (", emitter->out);
    if (!info->exponent && op.variant == (IF_LESS | IF_GREATER))
        relation = "$1 != $2";
    emit_expression(emitter, relation, info, info->exponent);
    fputs(");", emitter->out);
}

void emit_compare(struct emitter *emitter)
{
    const struct instruction *at = emitter->at;
    const struct type_info *result = type_of(at, 0);
    enum type type = type_of_input(at, 1);
    unsigned lanes = type_infos[type].lanes;

    emit_relation(emitter, type);
    if (lanes == 1 && at->second_result.kind != OPERAND_SINK)
        fputs("v = 2 - v;", emitter->out);
    if (at->bool_op)
        EMIT(emitter, "v %s= 3 * %s;",
             at->bool_op == COMBINE_AND  ? "&"
             : at->bool_op == COMBINE_OR ? "|"
                                         : "^",
             text_of_input(emitter, 3));
    if (type_of_input(at, 0) == TYPE_PRED) {
        emit_result(emitter, &at->operands[0], TYPE_PRED, "v & 1");
        emit_result(emitter, &at->second_result, TYPE_PRED, "v >> 1");
        return;
    }
    uint64_t truth = result->exponent ? low_bits(result->exponent - 1) << result->fraction
                                      : low_bits(result->bits / lanes);
    emit_result(emitter, &at->operands[0], at->op.types[0],
                TEXT(emitter, "(v & 1) * %" PRIu64 "UL | (v >> 1 & 1) * %" PRIu64 "UL", truth,
                     lanes > 1 ? truth << 16 : 0));
}
