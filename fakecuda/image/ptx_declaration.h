/* Parses the declarations that occur both at the top level of PTX and in a function's body. On
 * failure a function sets the problem and returns false. No locking. */
#pragma once

#include "common/util/problem.h"
#include "fakecuda/image/ptx_lexer.h"

struct ptx_reader {
    struct lexer lexer;
    struct problem *problem;
};

struct declaration {
    struct token name;
    uint64_t size, alignment, element_size;
    bool is_float, is_predicate, is_managed, is_unsized, is_opaque;
};

bool ptx_expected(struct ptx_reader *reader, const char *what);
bool ptx_need(struct ptx_reader *reader, const char *sign);
bool ptx_need_number(struct ptx_reader *reader, uint64_t *number);

/* From just after an opening bracket to just after its partner. */
bool ptx_skip_to(struct ptx_reader *reader, const char *open, const char *close);
void ptx_skip_line(struct lexer *lexer, unsigned line);

bool ptx_read_type(struct ptx_reader *reader, struct declaration *type);

/* Reads a name and its array dimensions, which multiply the size. */
bool ptx_read_name(struct ptx_reader *reader, struct declaration *declaration);
