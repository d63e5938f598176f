#include "fakecuda/image/ptx_declaration.h"

#include <string.h>

bool ptx_expected(struct ptx_reader *reader, const char *what)
{
    struct token found = reader->lexer.token;

    problem_set(reader->problem, "line %u of the PTX: expected %s, and found \"%.*s\"", found.line,
                what, (int)min_u64(found.length, 40), found.text);
    return false;
}

bool ptx_need(struct ptx_reader *reader, const char *sign)
{
    return lexer_accept(&reader->lexer, sign) || ptx_expected(reader, sign);
}

bool ptx_need_number(struct ptx_reader *reader, uint64_t *number)
{
    if (!token_number(reader->lexer.token, false, 0, number))
        return ptx_expected(reader, "a number");
    lexer_take(&reader->lexer);
    return true;
}

bool ptx_skip_to(struct ptx_reader *reader, const char *open, const char *close)
{
    for (size_t depth = 1; depth;) {
        if (reader->lexer.token.type == TOKEN_END)
            return ptx_expected(reader, close);
        struct token token = lexer_take(&reader->lexer);
        depth = depth + token_is(token, open) - token_is(token, close);
    }
    return true;
}

/* The number in ".u32" or ".v4"; 0 if the directive is not one of these letters and a number. */
static uint64_t number_after(struct token token, const char *letters)
{
    uint64_t number = 0;
    size_t at = token.length > 3 && strncmp(token.text, ".bf", 3) == 0 ? 3 : 2;

    for (; strchr(letters, token.text[1]) && at < min_u64(token.length, 6) &&
           token.text[at] >= '0' && token.text[at] <= '9';
         at++)
        number = number * 10 + (uint64_t)(token.text[at] - '0');
    return at + 2 == token.length && token.text[at] == 'x' ? number * 2
           : at == token.length                            ? number
                                                           : 0;
}

bool ptx_read_type(struct ptx_reader *reader, struct declaration *type)
{
    struct lexer *lexer = &reader->lexer;
    uint64_t lanes = 1, alignment = 0, pointee_alignment;
    bool is_pointer = false;

    *type = (struct declaration){0};
    while (lexer->token.type == TOKEN_DIRECTIVE) {
        struct token token = lexer_take(lexer);
        if (token_is(token, ".align") &&
            !ptx_need_number(reader, is_pointer ? &pointee_alignment : &alignment))
            return false;
        if (token_is(token, ".attribute") && lexer_accept(lexer, "(")) {
            type->is_managed = token_is(lexer->token, ".managed");
            if (!ptx_skip_to(reader, "(", ")"))
                return false;
        }
        if (token_is(token, ".pred"))
            type->element_size = type->is_predicate = true;
        type->is_opaque |= token.length > 3 && memcmp(token.text + token.length - 3, "ref", 3) == 0;
        is_pointer |= token_is(token, ".ptr");
        lanes = max_u64(lanes, number_after(token, "v"));
        if (number_after(token, "bsuf") || type->is_opaque) {
            type->element_size =
                number_after(token, "bsuf") ? number_after(token, "bsuf") / 8 : sizeof(uint64_t);
            type->is_float = token.text[1] == 'f';
        }
    }
    type->size = type->element_size * lanes;
    type->alignment = max_u64(max_u64(alignment, type->size), 1);
    return type->size || ptx_expected(reader, "a type");
}

bool ptx_read_name(struct ptx_reader *reader, struct declaration *declaration)
{
    if (reader->lexer.token.type != TOKEN_WORD)
        return ptx_expected(reader, "a name");
    declaration->name = lexer_take(&reader->lexer);
    while (lexer_accept(&reader->lexer, "[")) {
        uint64_t count = 1;
        declaration->is_unsized |= token_is(reader->lexer.token, "]");
        if ((!token_is(reader->lexer.token, "]") && !ptx_need_number(reader, &count)) ||
            !ptx_need(reader, "]"))
            return false;
        declaration->size = saturating_multiply(declaration->size, count);
    }
    return true;
}

void ptx_skip_line(struct lexer *lexer, unsigned line)
{
    while (lexer->token.type != TOKEN_END && lexer->token.line == line)
        lexer_take(lexer);
}
