#include "common/scenario/expect.h"

#include "common/format/misuse.h"
#include "common/util/quantity.h"
#include "common/util/signals.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

enum {
    KEY_EXIT = EXPECT_LIST_COUNT,
    KEY_PROCESSES,
    KEY_COUNTS,
    KEY_DEVICES,
    KEY_CALLS,
    KEY_DRIVERS,
    KEY_LOADS,
    KEY_UNLOADS,
    KEY_COUNT
};

static const char *const key_names[KEY_COUNT] = {
    "leaks",     "misuse", "unsupported", "abandoned", "out_of_memory", "growth", "exit",
    "processes", "counts", "devices",     "calls",     "drivers",       "loads",  "unloads",
};

const char *const count_field_names[COUNT_FIELD_COUNT] = {
    "created", "destroyed", "live", "peak_live", "live_bytes", "peak_bytes",
};

/* In the order of enum comparison, which lets the parser try "<=" before "<". */
static const char *const operators[] = {"== ", "<= ", ">= ", "!= ", "< ", "> "};

const char *expect_list_key(enum expect_list list)
{
    return key_names[list];
}

struct names expect_list_names(enum expect_list list)
{
    if (list == EXPECT_LEAKS || list == EXPECT_ABANDONED || list == EXPECT_GROWTH)
        return NAMES(catalog_kinds);
    return list == EXPECT_MISUSE ? NAMES(misuse_names) : NAMES(catalog_calls);
}

static int read_bound(struct bound *bound, struct document *document, const yaml_node_t *node,
                      bool is_size)
{
    const char *text = node ? document_text(document, node) : NULL;

    if (!text)
        return node ? -EINVAL : 0;
    bound->given = true;
    if (names_equal(text, "any") || names_equal(text, "ignore")) {
        bound->comparison = AT_LEAST;
        return 0;
    }
    text += strspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        size_t length = strlen(operators[i]) - 1;
        if (strncmp(text, operators[i], length) == 0) {
            bound->comparison = (enum comparison)i;
            text += length;
            break;
        }
    }
    int result = is_size ? quantity_size(text, &bound->value, document->problem)
                         : quantity_count(text, 0, UINT64_MAX, &bound->value, document->problem);
    return result < 0 ? document_blame(document, node) : 0;
}

static int read_list(struct list_bounds *list, struct document *document, const yaml_node_t *node,
                     enum expect_list id)
{
    static const char *const words[] = {"ignore", "any", "none", "0", "", "false", "no", "forbid"};
    struct names names = expect_list_names(id);
    yaml_node_t *values[CALL_COUNT];

    if (!node) {
        list->ignored = id >= EXPECT_ABANDONED;
        return 0;
    }
    list->given = true;
    if (node->type == YAML_SCALAR_NODE) {
        int word = names_find(NAMES(words), document_text(document, node));
        list->ignored = word == 0 || word == 1;
        if (word >= 0)
            return 0;
        problem_set(document->problem,
                    "\"%s\" takes \"ignore\", \"none\" or numbers by name, like {%s: 1}",
                    key_names[id], names_at(names, 0));
        return document_blame(document, node);
    }
    const char *what = names.rows == catalog_kinds ? "kind"
                       : id == EXPECT_MISUSE       ? "misuse"
                                                   : "call";
    if (document_fields(document, node, what, names, values) < 0)
        return -EINVAL;
    for (size_t i = 0; i < names.count; i++)
        if (read_bound(&list->bounds[i], document, values[i], false) < 0)
            return -EINVAL;
    return 0;
}

static int read_counts(struct count_bounds *counts, struct document *document,
                       const yaml_node_t *node)
{
    yaml_node_t *kinds[KIND_COUNT], *fields[COUNT_FIELD_COUNT];

    if (document_fields(document, node, "kind", NAMES(catalog_kinds), kinds) < 0)
        return -EINVAL;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (document_fields(document, kinds[kind], "count", NAMES(count_field_names), fields) < 0)
            return -EINVAL;
        for (size_t field = 0; field < COUNT_FIELD_COUNT; field++)
            if (read_bound(&counts->bounds[kind][field], document, fields[field],
                           field >= COUNT_LIVE_BYTES) < 0)
                return -EINVAL;
    }
    return 0;
}

static int read_device_counts(struct expect *expect, struct document *document,
                              const yaml_node_t *node, size_t device_count)
{
    char numbers[MAX_DEVICES][4];
    const char *names[MAX_DEVICES];
    yaml_node_t *devices[MAX_DEVICES];

    for (unsigned i = 0; i < MAX_DEVICES; i++) {
        snprintf(numbers[i], sizeof numbers[i], "%u", i);
        names[i] = numbers[i];
    }
    if (document_fields(document, node, "device", SOME_NAMES(names, device_count), devices) < 0)
        return -EINVAL;
    for (size_t i = 0; i < device_count; i++)
        if (read_counts(&expect->device_counts[i], document, devices[i]) < 0)
            return -EINVAL;
    return 0;
}

static int read_calls(struct expect *expect, struct document *document, const yaml_node_t *node)
{
    const char *names[CALL_COUNT + 1] = {[CALL_COUNT] = ICD_LIST_CALL};
    yaml_node_t *values[COUNT_OF(names)];

    for (size_t i = 0; i < CALL_COUNT; i++)
        names[i] = catalog_calls[i].name;
    if (document_fields(document, node, "call", NAMES(names), values) < 0)
        return -EINVAL;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (read_bound(&expect->calls[i < CALL_COUNT ? i : CALL_clGetPlatformIDs], document,
                       values[i], false) < 0)
            return -EINVAL;
    return 0;
}

/* `values` holds the nodes of "loads" and "unloads". */
static int read_loads(struct load_bounds *bounds, struct document *document, yaml_node_t **values)
{
    if (read_bound(&bounds->loads, document, values[0], false) < 0)
        return -EINVAL;
    return read_bound(&bounds->unloads, document, values[1], false);
}

static int read_vendor_loads(struct expect *expect, struct document *document,
                             const yaml_node_t *node, const struct setup *setup)
{
    const char *names[MAX_VENDORS];
    yaml_node_t *vendors[MAX_VENDORS], *values[2];

    for (size_t i = 0; i < setup->vendor_count; i++)
        names[i] = setup->vendors[i].name;
    if (document_fields(document, node, "driver", SOME_NAMES(names, setup->vendor_count), vendors) <
        0)
        return -EINVAL;
    for (size_t i = 0; i < setup->vendor_count; i++)
        if (document_fields(document, vendors[i], "count", SOME_NAMES(key_names + KEY_LOADS, 2),
                            values) < 0 ||
            read_loads(&expect->vendors[i], document, values) < 0)
            return -EINVAL;
    return 0;
}

bool expect_is_about_host(const struct expect *expect)
{
    bool is_about = expect->lists[EXPECT_LEAKS].bounds[KIND_HOST].given;

    for (size_t field = 0; field < COUNT_FIELD_COUNT; field++)
        is_about |= expect->counts.bounds[KIND_HOST][field].given;
    return is_about;
}

static int parse_exit(struct expect *expect, const char *text, struct problem *problem)
{
    static const char *const words[] = {"nonzero", "any", "non-zero"};
    int word = names_find(NAMES(words), text);
    uint64_t code = 0;

    if (word >= 0) {
        expect->exit_rule = word == 1 ? EXIT_ANY : EXIT_NONZERO;
        return 0;
    }
    if (strchr("-0123456789", *text)) {
        int result = quantity_count(text, 0, 255, &code, problem);
        expect->exit_value = (int)code;
        return result;
    }
    expect->exit_rule = EXIT_SIGNAL;
    expect->exit_value = signal_number(text, problem);
    if (expect->exit_value >= 0 || strncasecmp(text, "SIG", 3) == 0)
        return expect->exit_value;
    names_unknown(SOME_NAMES(words, 2), "exit", text, problem);
    return problem_append(problem, " (a number or a signal's name works too)");
}

int expect_read(struct expect *expect, struct document *document, const yaml_node_t *node,
                const struct setup *setup)
{
    yaml_node_t *values[KEY_COUNT];

    if (document_fields(document, node, "expectation", NAMES(key_names), values) < 0)
        return -EINVAL;
    for (enum expect_list id = 0; id < EXPECT_LIST_COUNT; id++)
        if (read_list(&expect->lists[id], document, values[id], id) < 0)
            return -EINVAL;
    if (values[KEY_EXIT]) {
        const char *text = document_text(document, values[KEY_EXIT]);
        if (!text)
            return -EINVAL;
        if (parse_exit(expect, text, document->problem) < 0)
            return document_blame(document, values[KEY_EXIT]);
    }
    if (read_bound(&expect->processes, document, values[KEY_PROCESSES], false) < 0 ||
        read_counts(&expect->counts, document, values[KEY_COUNTS]) < 0 ||
        read_calls(expect, document, values[KEY_CALLS]) < 0 ||
        read_loads(&expect->all_vendors, document, values + KEY_LOADS) < 0 ||
        read_vendor_loads(expect, document, values[KEY_DRIVERS], setup) < 0)
        return -EINVAL;
    return read_device_counts(expect, document, values[KEY_DEVICES], setup->device_count);
}

bool expect_allows_exit(const struct expect *expect, int code, int signal)
{
    switch (expect->exit_rule) {
    case EXIT_ANY:
        return true;
    case EXIT_NONZERO: /* a crash is not a handled error */
        return !signal && code != 0;
    case EXIT_SIGNAL:
        return signal == expect->exit_value;
    default:
        return !signal && code == expect->exit_value;
    }
}

bool bound_holds(struct bound bound, uint64_t actual)
{
    switch (bound.comparison) {
    case AT_MOST:
        return actual <= bound.value;
    case AT_LEAST:
        return actual >= bound.value;
    case UNEQUAL:
        return actual != bound.value;
    case BELOW:
        return actual < bound.value;
    case ABOVE:
        return actual > bound.value;
    default:
        return actual == bound.value;
    }
}

const char *bound_operator(struct bound bound)
{
    return bound.comparison == EQUAL ? "" : operators[bound.comparison];
}
