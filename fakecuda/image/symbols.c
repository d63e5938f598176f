/* The PTX that an image keeps, and the names that it declares. */
#include "common/util/array.h"
#include "fakecuda/image/formats.h"
#include "fakecuda/image/ptx_lexer.h"

#define ANY_SOURCE SIZE_MAX

static uint64_t key_of(size_t source, const char *name, size_t length)
{
    return hash_bytes(hash_mix(0, source), name, length);
}

static bool is_definition(const struct ptx_symbol *symbol)
{
    return symbol && symbol->kind != PTX_DECLARED && symbol->kind != PTX_DECLARED_FUNCTION;
}

static struct ptx_symbol *find(const struct image *image, uint64_t key)
{
    uint64_t number = map_get(&image->names, key);
    return number && number <= image->symbol_count ? &image->symbols[number - 1] : NULL;
}

bool image_add_symbol(struct image *image, struct ptx_symbol symbol, const char *name,
                      size_t length, bool is_visible)
{
    uint64_t everywhere = key_of(ANY_SOURCE, name, length);

    symbol.source = image->source_count - 1;
    symbol.key = key_of(symbol.source, name, length);
    if (!is_definition(&symbol) && map_get(&image->names, symbol.key))
        return true;
    if (!array_reserve(&image->symbols, &image->symbol_room, image->symbol_count + 1,
                       sizeof symbol))
        return false;
    image->symbols[image->symbol_count++] = symbol;
    image->knows_addresses_taken = false;
    return map_put(&image->names, symbol.key, image->symbol_count) &&
           (!is_visible || !is_definition(&symbol) || find(image, everywhere) ||
            map_put(&image->names, everywhere, image->symbol_count));
}

const struct ptx_symbol *image_find_symbol(const struct image *image, size_t source,
                                           const char *name, size_t length)
{
    const struct ptx_symbol *own = find(image, key_of(source, name, length));
    const struct ptx_symbol *other =
        own && !is_definition(own) ? find(image, key_of(ANY_SOURCE, name, length)) : NULL;

    return other ? other : own;
}

/* Any mention of a function outside a call or its own head takes its address. */
static void find_addresses_taken(struct image *image, size_t source)
{
    struct lexer lexer = lexer_start(image->sources[source].text, image->sources[source].size);
    bool is_exempt = false;

    while (lexer.token.type != TOKEN_END) {
        struct token token = lexer_take(&lexer);
        if (token_is(token, ".section"))
            return; /* the debugging data, which is last */
        is_exempt = token_is(token, "call") || token_is(token, ".func") ||
                    (is_exempt && !token_is(token, ";") && !token_is(token, "{"));
        const struct ptx_symbol *symbol =
            token.type == TOKEN_WORD && !is_exempt
                ? image_find_symbol(image, source, token.text, token.length)
                : NULL;
        if (symbol)
            image->symbols[symbol - image->symbols].is_address_taken = true;
    }
}

bool image_takes_address(const struct image *image, const struct ptx_symbol *function)
{
    struct image *memo = (struct image *)image;

    for (size_t i = 0; !image->knows_addresses_taken && i < image->source_count; i++)
        find_addresses_taken(memo, i);
    memo->knows_addresses_taken = true;
    return function->is_address_taken;
}
