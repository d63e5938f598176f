/* Reads what a PTX module declares: its kernels with their parameters, and its variables. Of a
 * function's body only the declarations of memory are read. */
#include "core/array.h"
#include "fakecuda/image/formats.h"
#include "fakecuda/ptx/lexer.h"

#define NEWEST_VERSION 9
#define ASSUMED_REGISTERS 32

struct declaration {
    struct token name;
    uint64_t size, alignment, element_size;
    bool is_float, is_managed, is_unsized;
};

struct outline {
    struct lexer lexer;
    struct image *image;
    struct problem *problem;
    int architecture;
    struct declaration *shared; /* those outside any function */
    size_t shared_count, shared_room;
};

static bool expected(struct outline *outline, const char *what)
{
    struct token found = outline->lexer.token;

    return IMAGE_ERROR(false, outline->problem,
                       "line %u of the PTX: expected %s, and found \"%.*s\"", found.line, what,
                       (int)lesser(found.length, 40), found.text);
}

static bool need(struct outline *outline, const char *sign)
{
    return lexer_accept(&outline->lexer, sign) || expected(outline, sign);
}

static bool need_number(struct outline *outline, uint64_t *number)
{
    if (!token_number(outline->lexer.token, false, 0, number))
        return expected(outline, "a number");
    lexer_take(&outline->lexer);
    return true;
}

static bool has_memory(struct outline *outline, bool succeeded)
{
    return succeeded ||
           IMAGE_ERROR(false, outline->problem, "the PTX declares more than there is room for");
}

/* From just after an opening bracket to just after its partner. */
static bool skip_to(struct outline *outline, const char *open, const char *close)
{
    for (size_t depth = 1; depth;) {
        if (outline->lexer.token.type == TOKEN_END)
            return expected(outline, close);
        struct token token = lexer_take(&outline->lexer);
        depth = depth + token_is(token, open) - token_is(token, close);
    }
    return true;
}

/* The number in ".u32" or ".v4"; 0 if the directive is not one of these letters and a number. */
static uint64_t number_after(struct token token, const char *letters)
{
    uint64_t number = 0;
    size_t at = token.length > 3 && strncmp(token.text, ".bf", 3) == 0 ? 3 : 2;

    for (; strchr(letters, token.text[1]) && at < lesser(token.length, 6) &&
           token.text[at] >= '0' && token.text[at] <= '9';
         at++)
        number = number * 10 + (uint64_t)(token.text[at] - '0');
    return at + 2 == token.length && token.text[at] == 'x' ? number * 2
           : at == token.length                            ? number
                                                           : 0;
}

static bool read_type(struct outline *outline, struct declaration *type)
{
    struct lexer *lexer = &outline->lexer;
    uint64_t lanes = 1, alignment = 0, pointee_alignment;
    bool is_pointer = false;

    *type = (struct declaration){0};
    while (lexer->token.type == TOKEN_DIRECTIVE) {
        struct token token = lexer_take(lexer);
        if (token_is(token, ".align") &&
            !need_number(outline, is_pointer ? &pointee_alignment : &alignment))
            return false;
        if (token_is(token, ".attribute") && lexer_accept(lexer, "(")) {
            type->is_managed = token_is(lexer->token, ".managed");
            if (!skip_to(outline, "(", ")"))
                return false;
        }
        is_pointer |= token_is(token, ".ptr");
        lanes = greater(lanes, number_after(token, "v"));
        if (number_after(token, "bsuf") || token_is(token, ".texref") ||
            token_is(token, ".surfref") || token_is(token, ".samplerref")) {
            type->element_size =
                number_after(token, "bsuf") ? number_after(token, "bsuf") / 8 : sizeof(uint64_t);
            type->is_float = token.text[1] == 'f';
        }
    }
    type->size = type->element_size * lanes;
    type->alignment = greater(greater(alignment, type->size), 1);
    return type->size || expected(outline, "a type");
}

static bool read_name(struct outline *outline, struct declaration *declaration)
{
    if (outline->lexer.token.type != TOKEN_WORD)
        return expected(outline, "a name");
    declaration->name = lexer_take(&outline->lexer);
    while (lexer_accept(&outline->lexer, "[")) {
        uint64_t count = 1;
        declaration->is_unsized |= token_is(outline->lexer.token, "]");
        if ((!token_is(outline->lexer.token, "]") && !need_number(outline, &count)) ||
            !need(outline, "]"))
            return false;
        declaration->size = product(declaration->size, count);
    }
    return true;
}

/* name, generic(name) or either with "+ offset"; `mask` picks one byte of it. */
static bool read_address(struct outline *outline, size_t offset, size_t size, uint64_t mask)
{
    struct image *image = outline->image;
    bool is_wrapped = lexer_accept(&outline->lexer, "generic") && need(outline, "(");
    struct token name = outline->lexer.token;
    uint64_t addend = 0;

    if (name.type != TOKEN_WORD)
        return expected(outline, "a value");
    lexer_take(&outline->lexer);
    if ((is_wrapped && !need(outline, ")")) ||
        (lexer_accept(&outline->lexer, "+") && !need_number(outline, &addend)) ||
        !has_memory(outline,
                    array_reserve(&image->relocations, &image->relocation_room,
                                  image->relocation_count + 1, sizeof *image->relocations)))
        return false;
    char *target = strndup(name.text, name.length);
    if (target)
        image->relocations[image->relocation_count++] =
            (struct relocation){image->variable_count - 1,
                                offset,
                                size,
                                mask ? (unsigned)__builtin_ctzll(mask) : 0,
                                target,
                                addend};
    return has_memory(outline, target);
}

static bool read_value(struct outline *outline, const struct declaration *type,
                       struct variable_info *variable)
{
    struct lexer *lexer = &outline->lexer;
    size_t offset = variable->initial_size, size = lesser(type->element_size, sizeof(uint64_t));
    bool negative = lexer_accept(lexer, "-");
    uint64_t bits = 0;

    if (type->is_unsized)
        variable->size = offset + size;
    if (offset + size > variable->size)
        return expected(outline, "no more values");
    if (!token_number(lexer->token, negative, type->is_float ? size : 0, &bits))
        return read_address(outline, offset, size, 0) &&
               has_memory(outline, image_set_initial(variable, offset, &bits, size));
    lexer_take(lexer);
    if (lexer_accept(lexer, "(")) {
        if (!read_address(outline, offset, size, bits) || !need(outline, ")"))
            return false;
        bits = 0;
    }
    return has_memory(outline, image_set_initial(variable, offset, &bits, size));
}

static bool read_initial(struct outline *outline, const struct declaration *type,
                         struct variable_info *variable)
{
    size_t depth = 0;

    do {
        while (lexer_accept(&outline->lexer, "{"))
            depth++;
        if (!token_is(outline->lexer.token, "}") && !read_value(outline, type, variable))
            return false;
        while (depth && lexer_accept(&outline->lexer, "}"))
            depth--;
    } while (depth && need(outline, ","));
    return !depth;
}

static bool read_variables(struct outline *outline, struct token space, bool is_extern)
{
    struct declaration type, one;

    if (!read_type(outline, &type))
        return false;
    do {
        one = type;
        if (!read_name(outline, &one))
            return false;
        if (is_extern || token_is(space, ".local"))
            continue;
        if (token_is(space, ".shared")) {
            if (!has_memory(outline, array_reserve(&outline->shared, &outline->shared_room,
                                                   outline->shared_count + 1, sizeof one)))
                return false;
            outline->shared[outline->shared_count++] = one;
            continue;
        }
        struct variable_info *variable =
            image_new_variable(outline->image, one.name.text, one.name.length);
        if (!has_memory(outline, variable) || !variable)
            return false;
        variable->size = one.size;
        variable->is_managed = one.is_managed;
        if (lexer_accept(&outline->lexer, "=") && !read_initial(outline, &one, variable))
            return false;
        outline->image->constant_size += token_is(space, ".const") ? variable->size : 0;
    } while (lexer_accept(&outline->lexer, ","));
    return need(outline, ";");
}

static bool read_parameters(struct outline *outline, struct kernel_info *kernel)
{
    if (!lexer_accept(&outline->lexer, "(") || lexer_accept(&outline->lexer, ")"))
        return true;
    do {
        struct declaration one;
        if (!need(outline, ".param") || !read_type(outline, &one) || !read_name(outline, &one) ||
            !has_memory(outline, image_set_parameter(
                                     kernel, kernel->parameter_count,
                                     round_up(kernel->parameter_size, one.alignment), one.size)))
            return false;
    } while (lexer_accept(&outline->lexer, ","));
    return need(outline, ")");
}

/* What stands between a function's parameters and its body or semicolon. */
static bool read_tuning(struct outline *outline, struct kernel_info *kernel)
{
    struct lexer *lexer = &outline->lexer;

    while (lexer->token.type == TOKEN_DIRECTIVE) {
        struct token directive = lexer_take(lexer);
        uint64_t total = 1, number;
        for (bool more = lexer->token.type == TOKEN_NUMBER; more; more = lexer_accept(lexer, ",")) {
            if (!need_number(outline, &number))
                return false;
            total = product(total, number);
        }
        if (token_is(directive, ".pragma") && !skip_to(outline, "", ";"))
            return false;
        if (token_is(directive, ".maxntid") || token_is(directive, ".reqntid"))
            kernel->max_threads = total;
    }
    return true;
}

static void add_memory(uint64_t *total, const struct declaration *declaration)
{
    *total = sum(round_up(*total, declaration->alignment), declaration->size);
}

static bool read_body(struct outline *outline, struct kernel_info *kernel)
{
    const char *start = outline->lexer.token.text;
    bool starts_statement = true;

    for (size_t depth = 1; depth;) {
        if (outline->lexer.token.type == TOKEN_END)
            return expected(outline, "}");
        struct token token = lexer_take(&outline->lexer);
        struct declaration one;
        depth = depth + token_is(token, "{") - token_is(token, "}");
        if (starts_statement && (token_is(token, ".shared") || token_is(token, ".local"))) {
            if (!read_type(outline, &one) || !read_name(outline, &one))
                return false;
            add_memory(token_is(token, ".shared") ? &kernel->shared : &kernel->local, &one);
        }
        starts_statement =
            token_is(token, ";") || token_is(token, "{") || outline->lexer.token.line > token.line;
    }
    for (size_t i = 0; i < outline->shared_count; i++) {
        const struct declaration *shared = &outline->shared[i];
        if (memmem(start, (size_t)(outline->lexer.token.text - start), shared->name.text,
                   shared->name.length))
            add_memory(&kernel->shared, shared);
    }
    return true;
}

static bool read_kernel(struct outline *outline)
{
    struct declaration named = {0};

    if (!read_name(outline, &named))
        return false;
    struct kernel_info *kernel =
        image_new_kernel(outline->image, named.name.text, named.name.length);
    if (!has_memory(outline, kernel) || !kernel || !read_parameters(outline, kernel) ||
        !read_tuning(outline, kernel))
        return false;
    kernel->architecture = outline->architecture;
    kernel->registers = ASSUMED_REGISTERS;
    if (!lexer_accept(&outline->lexer, ";"))
        return need(outline, "{") && read_body(outline, kernel);
    free(kernel->name); /* only a declaration */
    free(kernel->parameters);
    outline->image->kernel_count--;
    return true;
}

static bool read_function(struct outline *outline)
{
    struct lexer *lexer = &outline->lexer;
    struct declaration named = {0};

    if ((lexer_accept(lexer, ".attribute") &&
         !(need(outline, "(") && skip_to(outline, "(", ")"))) ||
        (lexer_accept(lexer, "(") && !skip_to(outline, "(", ")")) || !read_name(outline, &named) ||
        (lexer_accept(lexer, "(") && !skip_to(outline, "(", ")")) ||
        !read_tuning(outline, &(struct kernel_info){0}))
        return false;
    struct token name = named.name;
    bool is_defined = !lexer_accept(lexer, ";");
    if (is_defined && !(need(outline, "{") && skip_to(outline, "{", "}")))
        return false;
    if (!is_defined && !memmem(lexer->token.text, (size_t)(lexer->end - lexer->token.text),
                               name.text, name.length))
        return true;
    return text_list_add(is_defined ? &outline->image->defined : &outline->image->needed,
                         outline->problem, "%.*s", (int)name.length, name.text) == 0;
}

static void skip_line(struct lexer *lexer, unsigned line)
{
    while (lexer->token.type != TOKEN_END && lexer->token.line == line)
        lexer_take(lexer);
}

static bool read_statement(struct outline *outline)
{
    struct lexer *lexer = &outline->lexer;
    bool is_extern = lexer_accept(lexer, ".extern");

    (void)(lexer_accept(lexer, ".visible") || lexer_accept(lexer, ".weak") ||
           lexer_accept(lexer, ".common"));
    struct token first = lexer->token;
    if (lexer_accept(lexer, ".entry"))
        return read_kernel(outline);
    if (lexer_accept(lexer, ".func"))
        return read_function(outline);
    if (lexer_accept(lexer, ".global") || lexer_accept(lexer, ".const") ||
        lexer_accept(lexer, ".shared") || lexer_accept(lexer, ".local"))
        return read_variables(outline, first, is_extern);
    if (lexer_accept(lexer, ".address_size"))
        return lexer_accept(lexer, "64") || expected(outline, "64");
    if (lexer_accept(lexer, ".section"))
        return skip_to(outline, "", "{") && skip_to(outline, "{", "}");
    if (lexer_accept(lexer, ".pragma") || lexer_accept(lexer, ".alias"))
        return skip_to(outline, "", ";");
    if (!token_is(first, ".file") && !token_is(first, ".loc") && !token_is(first, "@"))
        return expected(outline, "a declaration");
    skip_line(lexer, first.line);
    return true;
}

/* The digits at the start of some text. */
static int leading_number(const char *text, size_t length)
{
    int number = 0;

    for (size_t i = 0; i < lesser(length, 4) && text[i] >= '0' && text[i] <= '9'; i++)
        number = number * 10 + text[i] - '0';
    return number;
}

static int read_head(struct outline *outline, struct image_target target)
{
    struct lexer *lexer = &outline->lexer;

    if (!lexer_accept(lexer, ".version"))
        return IMAGE_ERROR(CUDA_ERROR_INVALID_IMAGE, outline->problem,
                           "this is no PTX, cubin or fat binary");
    struct token version = lexer_take(lexer);
    if (leading_number(version.text, version.length) > NEWEST_VERSION)
        return IMAGE_ERROR(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, outline->problem,
                           "the PTX is of a later version than %d", NEWEST_VERSION);
    if (!need(outline, ".target"))
        return CUDA_ERROR_INVALID_PTX;
    do {
        struct token word = lexer_take(lexer);
        if (word.length > strlen("sm_") && strncmp(word.text, "sm_", strlen("sm_")) == 0)
            outline->architecture =
                leading_number(word.text + strlen("sm_"), word.length - strlen("sm_"));
    } while (lexer_accept(lexer, ","));
    if (outline->architecture > target.architecture && !target.takes_any)
        return IMAGE_ERROR(CUDA_ERROR_INVALID_PTX, outline->problem,
                           "the PTX is for sm_%d, and the device is sm_%d", outline->architecture,
                           target.architecture);
    return 0;
}

int ptx_add(struct image *image, const char *text, size_t size, struct image_target target,
            struct problem *problem)
{
    struct outline outline = {.lexer = lexer_start(text, size), .image = image, .problem = problem};
    int error = read_head(&outline, target);

    while (!error && outline.lexer.token.type != TOKEN_END)
        error = read_statement(&outline) ? 0 : CUDA_ERROR_INVALID_PTX;
    free(outline.shared);
    return error;
}
