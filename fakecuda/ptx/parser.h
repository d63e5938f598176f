/* What the parser's files share. */
#pragma once

#include "fakecuda/image/ptx_declaration.h"
#include "fakecuda/ptx/ir.h"

struct parser {
    struct ptx_reader reader;
    struct translation *translation;
    struct routine *routine;
    unsigned scope, *outer_scopes; /* the current one; each one's parent */
    size_t scope_count, scope_room, instruction_room, register_room;
    uint64_t local_top;
};

/* Passes on the failure of a ptx_reader's function. */
void parser_check(struct parser *parser, bool succeeded);

/* `range` is the N of "name<N>", or 0. */
void names_declare(struct parser *parser, struct token name, struct operand meaning,
                   uint64_t range);
struct reg *names_new_register(struct parser *parser, unsigned bits);

/* Resolves a name that has been declared by now, seen from this scope. */
bool names_look_up(struct parser *parser, unsigned scope, struct operand *operand);

/* Resolves a special register, such as %tid.x. */
bool names_find_special(struct parser *parser, struct operand *operand);

struct operand parse_operand(struct parser *parser);

/* The guard, any label and the opcode have been read. */
void parse_instruction(struct parser *parser, struct instruction *instruction, struct token opcode);

/* Resolves and checks the operands, once the routine's labels are known. */
void parse_resolve(struct parser *parser, struct instruction *instruction);
