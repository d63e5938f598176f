#include "runner/judge/expectations.h"

#include "common/util/signals.h"
#include "runner/judge/excuses.h"
#include "runner/read/account.h"
#include "runner/read/growth.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    struct member list, grouped_by;
    const char *noun;
} lists[TALLY_COUNT] = {
    [TALLY_LEAKS] = {MEMBER(leaks), MEMBER(kind), "leaked object"},
    [TALLY_MISUSE] = {MEMBER(misuse), MEMBER(type), "misuse"},
    [TALLY_UNSUPPORTED] = {MEMBER(unsupported), MEMBER(call), "unsupported call"},
    [TALLY_ABANDONED] = {MEMBER(abandoned), MEMBER(kind), "abandoned object"},
    [TALLY_OUT_OF_MEMORY] = {MEMBER(out_of_memory), MEMBER(call), "refused allocation"},
    [TALLY_GROWTH] = {MEMBER(growth), MEMBER(kind), "growing site"},
};

struct member expectations_list(enum tally_id id)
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

/* Takes `name`. */
static void check(json_t *report, char *name, struct bound bound, uint64_t actual)
{
    if (bound_holds(bound, actual))
        free(name);
    else
        miss(report, name, must_print("%s%" PRIu64, bound_operator(bound), bound.value), actual);
}

static void check_tally(json_t *report, const struct tally *tally, enum tally_id id)
{
    struct names names = tally_names(id);
    json_t *counts = json_object();
    uint64_t total = 0;

    FOR_EACH_JSON (finding, get_value(report, lists[id].list)) {
        if (finding_is_indirect(finding))
            continue;
        table_add_number(counts, get_text(finding, lists[id].grouped_by),
                         get_number(finding, MEMBER(count)));
        total += get_number(finding, MEMBER(count));
    }
    if (total && !tally->given)
        append_text(get_value(report, MEMBER(reasons)), "%" PRIu64 " %s%s", total, lists[id].noun,
                    plural(total, "s"));
    for (size_t i = 0; tally->given && i < names.count; i++)
        check(report, must_print("%s.%s", tally_key(id), names_at(names, i)), tally->bounds[i],
              table_get_number(counts, names_at(names, i)));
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
                check(report, must_print("%s.%s.%s", prefix, name, count_field_names[field]),
                      bounds->bounds[kind][field],
                      get_number(fields, account_count_members[field]));
    }
}

static void check_given(json_t *report, const char *prefix, const char *key, struct bound bound,
                        uint64_t actual)
{
    if (bound.given)
        check(report, must_print("%s%s", prefix, key), bound, actual);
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
    if (!expect->tallies[TALLY_GROWTH].ignored)
        check(report, must_print("growth (iterations of a scope, or of the --iteration call)"),
              (struct bound){.comparison = AT_LEAST,
                             .value = max_u64(warm_up, 1) + GROWTH_LEAST_RISES},
              get_number(report, MEMBER(iterations)));
    for (enum tally_id id = 0; id < TALLY_COUNT; id++)
        if (!expect->tallies[id].ignored)
            check_tally(report, &expect->tallies[id], id);
    if (expect->processes.given)
        check(report, must_print("processes"), expect->processes,
              json_array_size(get_value(report, MEMBER(processes))));
    check_counts(report, "counts", &expect->counts, report);
    FOR_EACH_JSON (device, get_value(report, MEMBER(devices))) {
        char *prefix = must_print("devices.%zu", device_index);
        check_counts(report, prefix, &expect->device_counts[device_index], device);
        free(prefix);
    }
    for (size_t call = 0; call < CALL_COUNT; call++)
        check_given(report, "calls.", catalog_calls[call].name, expect->calls[call],
                    table_get_number(get_value(report, MEMBER(calls)), catalog_calls[call].name));
    check_loads(report, "", &expect->all_vendors, report);
    FOR_EACH_JSON (vendor, get_value(report, MEMBER(drivers))) {
        char *prefix = must_print("drivers.%s.", get_text(vendor, MEMBER(name)));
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
    miss(report, must_print("exit"),
         expect->exit_rule == EXIT_CODE     ? must_print("%d", expect->exit_value)
         : expect->exit_rule == EXIT_SIGNAL ? must_print("%s", signal_name(expect->exit_value).text)
                                            : must_print("nonzero"),
         0);
}
