/* Splits PTX into tokens. No locking. */
#pragma once

#include "common/util/base.h"

enum token_type {
    TOKEN_END,
    TOKEN_WORD,      /* ld, %r1, $L__BB0_1 */
    TOKEN_DIRECTIVE, /* .entry, .u32, .shared::cta */
    TOKEN_NUMBER,    /* 12, 0x1f, 0f3F800000, 7.0 */
    TOKEN_STRING,
    TOKEN_SIGN, /* any other one character */
};

struct token {
    enum token_type type;
    const char *text;
    size_t length;
    unsigned line;
};

struct lexer {
    struct token token; /* the next to be taken */
    const char *rest, *end;
};

struct lexer lexer_start(const char *text, size_t size);
struct token lexer_take(struct lexer *lexer);

bool token_is(struct token token, const char *text);

/* Takes the next token if it is this one. */
bool lexer_accept(struct lexer *lexer, const char *text);

/* The bits of a number, as an integer or as a float of `float_size` bytes if that is not 0. False
 * if the token is no number. */
bool token_number(struct token token, bool negative, size_t float_size, uint64_t *bits);
