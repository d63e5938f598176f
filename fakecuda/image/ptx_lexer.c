#include "fakecuda/image/ptx_lexer.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$';
}

static char peek(const struct lexer *lexer, size_t ahead)
{
    return (char)(ahead < (size_t)(lexer->end - lexer->rest) ? lexer->rest[ahead] : '\0');
}

static void skip_blanks(struct lexer *lexer)
{
    for (char comment = '\0'; lexer->rest < lexer->end; lexer->rest++) {
        char c = *lexer->rest;
        lexer->token.line += c == '\n';
        if (comment == '*' && c == '*' && peek(lexer, 1) == '/') {
            comment = '\0';
            lexer->rest++;
        } else if (comment) {
            comment = (char)(comment == '/' && c == '\n' ? '\0' : comment);
        } else if (c == '/' && (peek(lexer, 1) == '/' || peek(lexer, 1) == '*')) {
            comment = *++lexer->rest;
        } else if ((unsigned char)c > ' ') {
            return;
        }
    }
}

static size_t number_length(const struct lexer *lexer)
{
    bool is_decimal = peek(lexer, 0) != '0' || is_digit(peek(lexer, 1)) || peek(lexer, 1) == '.';
    size_t length = 1;

    for (char c; (c = peek(lexer, length)); length++)
        if (!is_in_word(c) &&
            !(is_decimal &&
              (c == '.' || ((c == '-' || c == '+') && (peek(lexer, length - 1) | 0x20) == 'e'))))
            break;
    return length;
}

static void scan(struct lexer *lexer)
{
    skip_blanks(lexer);
    char first = peek(lexer, 0);
    enum token_type type = lexer->rest == lexer->end ? TOKEN_END : TOKEN_SIGN;
    size_t length = type != TOKEN_END;

    if (is_digit(first)) {
        type = TOKEN_NUMBER;
        length = number_length(lexer);
    } else if (is_in_word(first) ||
               ((first == '%' || first == '.') && is_in_word(peek(lexer, 1)))) {
        type = first == '.' ? TOKEN_DIRECTIVE : TOKEN_WORD;
        for (bool scoped = false; is_in_word(peek(lexer, length)) ||
                                  (scoped = first == '.' && peek(lexer, length) == ':' &&
                                            peek(lexer, length + 1) == ':');
             scoped = false)
            length += 1 + (size_t)scoped;
    } else if (first == '"') {
        type = TOKEN_STRING;
        while (peek(lexer, length) && peek(lexer, length) != '\n' && peek(lexer, length++) != '"')
            continue;
    }
    lexer->token = (struct token){type, lexer->rest, length, lexer->token.line};
    lexer->rest += length;
}

struct lexer lexer_start(const char *text, size_t size)
{
    struct lexer lexer = {.token.line = 1, .rest = text, .end = text + size};

    scan(&lexer);
    return lexer;
}

struct token lexer_take(struct lexer *lexer)
{
    struct token taken = lexer->token;

    scan(lexer);
    return taken;
}

bool token_is(struct token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

bool lexer_accept(struct lexer *lexer, const char *text)
{
    bool found = token_is(lexer->token, text);

    if (found)
        scan(lexer);
    return found;
}

/* In any locale. */
static double read_decimal(const char *text, char **end)
{
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    double value = plain ? strtod_l(text, end, plain) : strtod(text, end);

    if (plain)
        freelocale(plain);
    return value;
}

bool token_number(struct token token, bool negative, size_t float_size, uint64_t *bits)
{
    char text[80] = "", *end;
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } value = {0};

    if (token.type != TOKEN_NUMBER || token.length >= sizeof text)
        return false;
    memcpy(text, token.text, token.length);
    char prefix = (char)(text[0] == '0' ? text[1] | 0x20 : '\0');
    size_t written_size = prefix == 'f'                        ? sizeof(float)
                          : prefix == 'd' || strchr(text, '.') ? sizeof(double)
                                                               : 0;
    if (prefix == 'f' || prefix == 'd' || prefix == 'b')
        value.bits = strtoull(text + 2, &end, prefix == 'b' ? 2 : 16);
    else if (written_size)
        value.wide = read_decimal(text, &end);
    else
        value.bits = strtoull(text, &end, 0);
    if (negative)
        value.bits =
            written_size ? value.bits ^ (uint64_t)1 << (8 * written_size - 1) : -value.bits;
    if (float_size >= sizeof(float) && float_size != written_size) {
        double number = !written_size                   ? (double)(int64_t)value.bits
                        : written_size == sizeof(float) ? value.narrow
                                                        : value.wide;
        value.bits = 0;
        if (float_size == sizeof(float))
            value.narrow = (float)number;
        else
            value.wide = number;
    }
    *bits = value.bits;
    return !end[*end == 'U'];
}
