/* A device's `cuda` keys. */
#include "common/scenario/profile.h"
#include "common/util/quantity.h"

#include <errno.h>

enum {
    KEY_PAGE_SIZE,
    KEY_POOL_CHUNK,
    KEY_CONTEXT_COST,
    KEY_FIRST_CONTEXT_COST,
    KEY_ANY_ARCHITECTURE,
    SETTING_COUNT
};

#define ATTRIBUTE_NAME(key, ...) #key,
#define ATTRIBUTE_NUMBER(key, number, ...) number,
static const char *const key_names[] = {"page_size",        "pool_chunk",
                                        "context_cost",     "first_context_cost",
                                        "any_architecture", CUDA_ATTRIBUTES(ATTRIBUTE_NAME)};
static const int attribute_numbers[] = {CUDA_ATTRIBUTES(ATTRIBUTE_NUMBER)};

static int read_unit(struct document *document, const yaml_node_t *node, uint64_t *unit)
{
    if (document_size(document, node, unit) < 0)
        return -EINVAL;
    if (!node || (*unit && !(*unit & (*unit - 1)) && *unit <= INT32_MAX))
        return 0;
    problem_set(document->problem, "this size must be a power of two, from 1 byte to 1 GiB");
    return document_blame(document, node);
}

static int read_switch(struct document *document, const yaml_node_t *node, bool *on)
{
    const char *text = node ? document_text(document, node) : NULL;

    if (!text)
        return node ? -EINVAL : 0;
    return quantity_switch(text, on, document->problem) < 0 ? document_blame(document, node) : 0;
}

int profile_read_cuda(struct cuda_spec *spec, struct document *document, const yaml_node_t *node)
{
    yaml_node_t *values[COUNT_OF(key_names)];

    if (document_fields(document, node, "CUDA key", NAMES(key_names), values) < 0 ||
        read_unit(document, values[KEY_PAGE_SIZE], &spec->page_size) < 0 ||
        read_unit(document, values[KEY_POOL_CHUNK], &spec->pool_chunk) < 0 ||
        document_size(document, values[KEY_CONTEXT_COST], &spec->context_cost) < 0 ||
        document_size(document, values[KEY_CONTEXT_COST], &spec->first_context_cost) < 0 ||
        document_size(document, values[KEY_FIRST_CONTEXT_COST], &spec->first_context_cost) < 0 ||
        read_switch(document, values[KEY_ANY_ARCHITECTURE], &spec->any_architecture) < 0)
        return -EINVAL;
    for (size_t i = 0; i < COUNT_OF(attribute_numbers); i++) {
        uint64_t value;
        if (!values[SETTING_COUNT + i])
            continue;
        if (document_count(document, values[SETTING_COUNT + i], 0, INT32_MAX, &value) < 0)
            return -EINVAL;
        spec->attributes[attribute_numbers[i]] = (int32_t)value;
    }
    return 0;
}
