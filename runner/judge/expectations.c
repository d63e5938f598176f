#include "runner/judge/expectations.h"

#include "common/util/signals.h"
#include "runner/judge/findings.h"
#include "runner/read/account.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    struct member list, grouped_by;
    const char *noun;
} lists[EXPECT_LIST_COUNT] = {
    [EXPECT_LEAKS] = {MEMBER(leaks), MEMBER(kind), "leaked object"},
    [EXPECT_MISUSE] = {MEMBER(misuse), MEMBER(type), "misuse"},
    [EXPECT_UNSUPPORTED] = {MEMBER(unsupported), MEMBER(call), "unsupported call"},
    [EXPECT_ABANDONED] = {MEMBER(abandoned), MEMBER(kind), "abandoned object"},
    [EXPECT_OUT_OF_MEMORY] = {MEMBER(out_of_memory), MEMBER(call), "refused allocation"},
    [EXPECT_GROWTH] = {MEMBER(growth), MEMBER(kind), "growing site"},
};

struct member expectations_list(enum expect_list id)
{
    return lists[id].list;
}

static void miss(json_t *report, char *name, char *expected, uint64_t actual)
{
    json_array_append_new(get_value(report, MEMBER(unmet)),
                          OBJECT_OF({MEMBER(expectation), text_value(name)},
                                    {MEMBER(expected), text_value(expected)},
                                    {MEMBER(actual), number_value(actual)}));
    free(name);
    free(expected);
}

/* Frees `name`. */
static void check(json_t *report, char *name, struct bound bound, uint64_t actual)
{
    if (bound_holds(bound, actual))
        free(name);
    else
        miss(report, name, must_format("%s%" PRIu64, bound_operator(bound), bound.value), actual);
}

static void check_list(json_t *report, const struct list_bounds *list, enum expect_list id)
{
    struct names names = expect_list_names(id);
    json_t *counts = json_object();
    uint64_t total = 0;

    FOR_EACH_JSON (finding, get_value(report, lists[id].list)) {
        if (!finding_counts(finding))
            continue;
        table_add_number(counts, get_text(finding, lists[id].grouped_by),
                         get_number(finding, MEMBER(count)));
        total += get_number(finding, MEMBER(count));
    }
    if (total && !list->given)
        append_text(get_value(report, MEMBER(reasons)), "%" PRIu64 " %s%s", total, lists[id].noun,
                    plural(total, "s"));
    for (size_t i = 0; list->given && i < names.count; i++)
        check(report, must_format("%s.%s", expect_list_key(id), names_at(names, i)),
              list->bounds[i], table_get_number(counts, names_at(names, i)));
    json_decref(counts);
}

static void check_counts(json_t *report, const char *prefix, const struct count_bounds *bounds,
                         json_t *owner)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        const char *name = catalog_kinds[kind].name;
        json_t *fields = json_object_get(get_value(owner, MEMBER(counts)), name);
        for (size_t field = 0; field < COUNT_FIELD_COUNT; field++)
            if (bounds->bounds[kind][field].given)
                check(report, must_format("%s.%s.%s", prefix, name, count_field_names[field]),
                      bounds->bounds[kind][field],
                      get_number(fields, account_count_members[field]));
    }
}

static void check_given(json_t *report, const char *prefix, const char *key, struct bound bound,
                        uint64_t actual)
{
    if (bound.given)
        check(report, must_format("%s%s", prefix, key), bound, actual);
}

static void check_loads(json_t *report, const char *prefix, const struct load_bounds *bounds,
                        const json_t *owner)
{
    check_given(report, prefix, member_name(MEMBER(loads)), bounds->loads,
                get_number(owner, MEMBER(loads)));
    check_given(report, prefix, member_name(MEMBER(unloads)), bounds->unloads,
                get_number(owner, MEMBER(unloads)));
}

void expectations_check(json_t *report, const struct expect *expect, uint64_t warm_up)
{
    /* Otherwise a run with no loop would pass for one with no growth. */
    if (!expect->lists[EXPECT_GROWTH].ignored)
        check(report, must_format("growth (iterations of a scope, or of the --iteration call)"),
              (struct bound){.comparison = AT_LEAST,
                             .value = max_u64(warm_up, 1) + GROWTH_LEAST_RISES},
              get_number(report, MEMBER(iterations)));
    for (enum expect_list id = 0; id < EXPECT_LIST_COUNT; id++)
        if (!expect->lists[id].ignored)
            check_list(report, &expect->lists[id], id);
    if (expect->processes.given)
        check(report, must_format("processes"), expect->processes,
              json_array_size(get_value(report, MEMBER(processes))));
    check_counts(report, "counts", &expect->counts, report);
    FOR_EACH_JSON (device, get_value(report, MEMBER(devices))) {
        char *prefix = must_format("devices.%zu", device_index);
        check_counts(report, prefix, &expect->device_counts[device_index], device);
        free(prefix);
    }
    for (size_t call = 0; call < CALL_COUNT; call++)
        check_given(report, "calls.", catalog_calls[call].name, expect->calls[call],
                    table_get_number(get_value(report, MEMBER(calls)), catalog_calls[call].name));
    check_loads(report, "", &expect->all_vendors, report);
    FOR_EACH_JSON (vendor, get_value(report, MEMBER(drivers))) {
        char *prefix = must_format("drivers.%s.", get_text(vendor, MEMBER(name)));
        check_loads(report, prefix, &expect->vendors[vendor_index], vendor);
        free(prefix);
    }
    size_t unmet = json_array_size(get_value(report, MEMBER(unmet)));
    if (unmet)
        append_text(get_value(report, MEMBER(reasons)), "%zu unmet expectation%s", unmet,
                    plural(unmet, "s"));
}

void expectations_miss_exit(json_t *report, const struct expect *expect)
{
    miss(report, must_format("exit"),
         expect->exit_rule == EXIT_CODE ? must_format("%d", expect->exit_value)
         : expect->exit_rule == EXIT_SIGNAL
             ? must_format("%s", signal_name(expect->exit_value).text)
             : must_format("nonzero"),
         0);
}
