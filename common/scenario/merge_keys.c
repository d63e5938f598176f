#include "common/scenario/merge_keys.h"

#include "common/util/map.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MERGE_LIMIT 100000

enum state { UNSEEN, BEGUN, RESOLVED };

struct merging {
    struct document *document;
    uint8_t *states; /* by node */
    size_t pairs_seen;
};

static int resolve(struct merging *merging, int id);

static yaml_node_t *node_at(const struct merging *merging, int id)
{
    return yaml_document_get_node(&merging->document->tree, id);
}

static int refuse(const struct merging *merging, int id, const char *message)
{
    problem_set(merging->document->problem, "%s", message);
    return document_blame(merging->document, node_at(merging, id));
}

static bool is_merge_key(const yaml_node_t *key)
{
    return key->type == YAML_SCALAR_NODE && key->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           strcmp((const char *)key->data.scalar.value, "<<") == 0;
}

/* Keys that are not text hash alike, and the mapping's reader refuses them. */
static uint64_t hash_key(const yaml_node_t *key)
{
    return key->type == YAML_SCALAR_NODE
               ? hash_bytes(0, key->data.scalar.value, key->data.scalar.length + 1)
               : hash_mix(0, 0);
}

static int merge_mapping(struct merging *merging, int target, int source, struct map *keys)
{
    const yaml_node_t *node = node_at(merging, source);

    if (node->type != YAML_MAPPING_NODE)
        return refuse(merging, source, "\"<<\" takes a mapping, such as *name, or a list of them");
    if (resolve(merging, source) < 0)
        return -EINVAL;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        uint64_t key = hash_key(node_at(merging, pair->key));
        if (++merging->pairs_seen > MERGE_LIMIT)
            return refuse(merging, target, "\"<<\" merges more than the limit of 100,000 keys");
        if (!map_get(keys, key) && (!map_put(keys, key, 1) ||
                                    !yaml_document_append_mapping_pair(
                                        &merging->document->tree, target, pair->key, pair->value)))
            return problem_no_memory(merging->document->problem);
    }
    return 0;
}

static int merge(struct merging *merging, int target, int sources)
{
    const yaml_node_t *node = node_at(merging, target), *list = node_at(merging, sources);
    bool is_list = list->type == YAML_SEQUENCE_NODE;
    const int *source = is_list ? list->data.sequence.items.start : &sources;
    const int *end = is_list ? list->data.sequence.items.top : &sources + 1;
    struct map keys = {0};
    int result = 0;

    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         result == 0 && pair < node->data.mapping.pairs.top; pair++)
        if (!map_put(&keys, hash_key(node_at(merging, pair->key)), 1))
            result = problem_no_memory(merging->document->problem);
    for (; result == 0 && source < end; source++)
        result = merge_mapping(merging, target, *source, &keys);
    map_clear(&keys);
    return result;
}

static int resolve(struct merging *merging, int id)
{
    yaml_node_t *node = node_at(merging, id);
    int sources = 0;

    if (node->type != YAML_MAPPING_NODE || merging->states[id] == RESOLVED)
        return 0;
    if (merging->states[id] == BEGUN)
        return refuse(merging, id, "this mapping is merged into itself");
    merging->states[id] = BEGUN;
    yaml_node_pair_t *kept = node->data.mapping.pairs.start;
    for (const yaml_node_pair_t *pair = kept; pair < node->data.mapping.pairs.top; pair++) {
        if (!is_merge_key(node_at(merging, pair->key)))
            *kept++ = *pair;
        else if (sources)
            return refuse(merging, pair->key, "\"<<\" is given twice; write <<: [*one, *other]");
        else
            sources = pair->value;
    }
    node->data.mapping.pairs.top = kept;
    int result = sources ? merge(merging, id, sources) : 0;
    merging->states[id] = RESOLVED;
    return result;
}

int merge_keys_resolve(struct document *document)
{
    int count = (int)(document->tree.nodes.top - document->tree.nodes.start), result = 0;
    struct merging merging = {.document = document, .states = calloc((size_t)count + 1, 1)};

    if (!merging.states)
        return problem_no_memory(document->problem);
    for (int id = 1; result == 0 && id <= count; id++)
        result = resolve(&merging, id);
    free(merging.states);
    return result;
}
