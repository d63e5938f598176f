/* The names inside a routine, in their nested scopes. */
#include "fakecuda/ptx/parser.h"

#include <string.h>

#define MOST_DIGITS 9
#define LANE "(t->index & 31)"

struct name {
    struct operand meaning;
    uint64_t range;
};

static const struct {
    const char *name, *expression;
} specials[] = {
    {"%tid.x", "t->tid[0]"},
    {"%tid.y", "t->tid[1]"},
    {"%tid.z", "t->tid[2]"},
    {"%ntid.x", "dims->ntid[0]"},
    {"%ntid.y", "dims->ntid[1]"},
    {"%ntid.z", "dims->ntid[2]"},
    {"%ctaid.x", "dims->ctaid[0]"},
    {"%ctaid.y", "dims->ctaid[1]"},
    {"%ctaid.z", "dims->ctaid[2]"},
    {"%nctaid.x", "dims->nctaid[0]"},
    {"%nctaid.y", "dims->nctaid[1]"},
    {"%nctaid.z", "dims->nctaid[2]"},
    {"%laneid", LANE},
    {"%warpid", "(t->index / 32)"},
    {"%nwarpid", "64"},
    {"%smid", "(env->ctaid[0] % env->processors)"},
    {"%nsmid", "env->processors"},
    {"%lanemask_eq", "(1U << " LANE ")"},
    {"%lanemask_lt", "((1U << " LANE ") - 1)"},
    {"%lanemask_le", "((2U << " LANE ") - 1)"},
    {"%lanemask_gt", "(-2U << " LANE ")"},
    {"%lanemask_ge", "(-1U << " LANE ")"},
    {"%clock", "tick(env)"},
    {"%clock64", "tick(env)"},
    {"%globaltimer", "tick(env)"},
    {"%globaltimer_lo", "tick(env)"},
    {"%clock_hi", "(tick(env) >> 32)"},
    {"%globaltimer_hi", "(tick(env) >> 32)"},
    {"%dynamic_smem_size", "env->dynamic_size"},
    {"%total_smem_size", "env->shared_size"},
    {"%envreg1", "(env->workspace >> 32)"},
    {"%envreg2", "env->workspace"},
    {"%reserved_smem_offset_1", "64"},
    {"WARP_SZ", "32"},
};

static const char *const unsupported_specials[] = {
    "%cluster",       "%ncluster",       "%is_explicit_cluster", "%envreg", "%pm",   "%gridid",
    "%reserved_smem", "%aggr_smem_size", "%current_graph_exec",  "%tid",    "%ntid", "%ctaid",
    "%nctaid"};

static uint64_t key_of(const char *text, size_t length, unsigned scope, bool is_range)
{
    return hash_bytes(hash_mix(scope, is_range), text, length);
}

static struct name *find(const struct parser *parser, uint64_t key)
{
    return (struct name *)(uintptr_t)map_get(parser->translation->symbols, key);
}

static void declare_in(struct parser *parser, unsigned scope, struct token token, struct name name)
{
    uint64_t key = key_of(token.text, token.length, scope, name.range);
    struct name *kept = translation_alloc(parser->translation, 1, sizeof *kept);

    if (find(parser, key))
        fail_invalid(parser->translation, token, "this name is declared twice");
    *kept = name;
    translation_put(parser->translation, parser->translation->symbols, key, kept);
}

void names_declare(struct parser *parser, struct token name, struct operand meaning, uint64_t range)
{
    declare_in(parser, parser->scope, name, (struct name){meaning, range});
}

struct reg *names_new_register(struct parser *parser, unsigned bits)
{
    struct routine *routine = parser->routine;
    struct reg *reg = translation_alloc(parser->translation, 1, sizeof *reg);

    translation_grow(parser->translation, &routine->registers, routine->register_count,
                     &parser->register_room, sizeof(struct reg *));
    *reg = (struct reg){.number = (unsigned)routine->register_count, .bits = bits};
    return routine->registers[routine->register_count++] = reg;
}

/* The registers of a declaration such as "%r<100>" are made at first use. The range's `count` holds
 * their width in bits. */
static const struct name *find_in_range(struct parser *parser, unsigned scope, struct token token)
{
    uint64_t number = 0, unit = 1;

    for (size_t digits = 1; digits <= MOST_DIGITS && digits < token.length; digits++, unit *= 10) {
        unsigned digit = (unsigned)(token.text[token.length - digits] - '0');
        if (digit > 9)
            break;
        number += digit * unit;
        const struct name *range =
            find(parser, key_of(token.text, token.length - digits, scope, true));
        if (!range || number >= range->range)
            continue;
        struct reg *reg = names_new_register(parser, (unsigned)range->meaning.count);
        declare_in(parser, scope, token,
                   (struct name){.meaning = {.kind = OPERAND_REGISTER, .reg = reg}});
        return find(parser, key_of(token.text, token.length, scope, false));
    }
    return NULL;
}

bool names_look_up(struct parser *parser, unsigned scope, struct operand *operand)
{
    const struct name *name = NULL;

    for (; scope && !name; scope = parser->outer_scopes[scope]) {
        name = find(parser, key_of(operand->token.text, operand->token.length, scope, false));
        name = name ? name : find_in_range(parser, scope, operand->token);
    }
    if (!name)
        return false;
    struct operand used = *operand;
    *operand = name->meaning;
    operand->token = used.token;
    operand->offset = used.offset;
    operand->is_negated = used.is_negated;
    operand->is_address = used.is_address;
    return true;
}

bool names_find_special(struct parser *parser, struct operand *operand)
{
    struct token name = operand->token;

    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (!token_is(name, specials[i].name))
            continue;
        operand->kind = OPERAND_SPECIAL;
        operand->special = specials[i].expression;
        parser->translation->uses_reserved_shared |=
            text_starts_with(specials[i].name, "%reserved");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(unsupported_specials); i++)
        if (name.length >= strlen(unsupported_specials[i]) &&
            text_starts_with(name.text, unsupported_specials[i]))
            fail_unsupported(parser->translation, name);
    return false;
}
