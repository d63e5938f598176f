#include "runner/sweep/known.h"

#include "common/util/map.h"
#include "runner/judge/baseline.h"
#include "runner/judge/baseline_key.h"
#include "runner/read/account.h"
#include "runner/sweep/pools.h"
#include "runner/sweep/stacks.h"

#include <stdlib.h>

static uint64_t allowance(const struct sweep *sweep, const char *key)
{
    return table_get_number(baseline_lines(sweep->baseline), key);
}

/* A finding's line without a failed call allows it in two cases: the file is of the first format,
 * or the clean run has the finding too and its number is said to vary. */
static void mark_plain_line(const struct sweep *sweep, json_t *finding, const json_t *found)
{
    char *key = baseline_find_key(sweep->baseline, get_value(finding, MEMBER(entry)),
                                  get_text(finding, MEMBER(type)));
    bool varies = allowance(sweep, key) == BASELINE_ANY_NUMBER &&
                  table_get_number(sweep->clean_counts, get_text(finding, MEMBER(site)));

    if (varies || (baseline_is_first_format(sweep->baseline) &&
                   table_get_number(found, key) <= allowance(sweep, key)))
        set_text(finding, MEMBER(known), key);
    if (varies)
        remove_member(finding, MEMBER(key));
    free(key);
}

/* A task's callers depend on the thread that ran it. */
static json_t *copy_trimmed(const struct sweep *sweep, json_t *entry)
{
    json_t *copy = json_copy(entry);

    set_value(copy, MEMBER(stack), pools_trim(sweep->tasks, get_value(entry, MEMBER(stack))));
    return copy;
}

void known_mark(const struct sweep *sweep, json_t *report, json_t *findings, json_t *fault)
{
    json_t *found = baseline_count(sweep->baseline, report), *call = copy_trimmed(sweep, fault);

    FOR_EACH_JSON (finding, findings) {
        json_t *entry = copy_trimmed(sweep, get_value(finding, MEMBER(entry)));
        char *key = baseline_key_with_fault(entry, get_text(finding, MEMBER(type)), call);
        set_text(finding, MEMBER(key), key);
        mark_plain_line(sweep, finding, found);
        json_decref(entry);
        free(key);
    }
    json_decref(call);
    json_decref(found);
}

/* Each failed call adds the most that any of its passes found. `most` remembers that. */
static void add_result(const struct sweep *sweep, json_t *result, json_t *totals, json_t *most)
{
    json_t *fault = copy_trimmed(sweep, get_value(result, MEMBER(fault))), *own = json_object();
    uint64_t site = stacks_hash(0, get_value(fault, MEMBER(stack)), SIZE_MAX);
    const char *key;
    json_t *value;

    FOR_EACH_JSON (finding, get_value(result, MEMBER(symptoms)))
        if (get_value(finding, MEMBER(key)))
            table_add_number(own, get_text(finding, MEMBER(key)),
                             get_number(finding, MEMBER(count)));
    json_object_foreach (own, key, value) {
        struct hash_text both = stacks_hash_text(hash_bytes(site, key, strlen(key)));
        uint64_t count = (uint64_t)json_integer_value(value),
                 before = table_get_number(most, both.text);
        table_add_number(totals, key, count - min_u64(count, before));
        table_set_number(most, both.text, max_u64(count, before));
    }
    json_decref(fault);
    json_decref(own);
}

/* Adds the lines that the result needs to `used`, each with whether it allows any number. */
static void take_known(const struct sweep *sweep, json_t *result, const json_t *totals,
                       json_t *used)
{
    json_t *all = json_incref(get_value(result, MEMBER(symptoms)));
    json_t *kept = set_list(result, MEMBER(symptoms));

    FOR_EACH_JSON (finding, all) {
        const char *key = get_text(finding, MEMBER(key)), *plain = get_text(finding, MEMBER(known));
        uint64_t allowed = allowance(sweep, key);
        if (allowed == BASELINE_ANY_NUMBER || allowance(sweep, plain) == BASELINE_ANY_NUMBER)
            table_set_number(used, key, BASELINE_ANY_NUMBER);
        if (*plain)
            table_set_number(used, plain, 1);
        if (*plain && *key && !sweep->updates_baseline)
            account_add_message(get_value(sweep->report, MEMBER(warnings)),
                                "the baseline is of the first format, whose lines excuse a finding "
                                "whichever call fails; --update-baseline converts it");
        if (*plain || sweep->updates_baseline || table_get_number(totals, key) <= allowed) {
            add_number(get_value(result, MEMBER(run)), MEMBER(known), 1);
            continue;
        }
        if (allowed)
            set_number(get_value(finding, MEMBER(entry)), MEMBER(baseline_allows), allowed);
        json_array_append(kept, finding);
    }
    json_decref(all);
}

/* A sweep of some --calls knows nothing of the others. */
static bool is_swept(const struct sweep *sweep, const char *key)
{
    int call = baseline_key_failed_call(key);
    return call >= 0 && sweep->settings.calls[call];
}

static void update(const struct sweep *sweep, json_t *totals, const json_t *used)
{
    json_t *baseline = baseline_of(sweep->clean, sweep->baseline), *count;
    struct problem problem;
    const char *key;

    json_object_foreach (baseline_lines(sweep->baseline), key, count)
        if (is_swept(sweep, key))
            json_object_del(baseline_lines(baseline), key);
    json_object_foreach (totals, key, count)
        table_set_number(baseline_lines(baseline), key,
                         max_u64((uint64_t)json_integer_value(count), table_get_number(used, key)));
    if (baseline_write(baseline, sweep->baseline_path, &problem) < 0)
        account_add_error(sweep->report, problem.text);
    json_decref(baseline);
}

static void list_stale(const struct sweep *sweep, const json_t *totals, const json_t *used)
{
    json_t *clean = baseline_count(sweep->baseline, sweep->clean), *allowed;
    const char *key;

    json_object_foreach (baseline_lines(sweep->baseline), key, allowed)
        if (!json_object_get(clean, key) && !json_object_get(totals, key) &&
            !json_object_get(used, key) &&
            (baseline_key_failed_call(key) < 0 || is_swept(sweep, key)))
            append_text(get_value(sweep->report, MEMBER(stale_baseline)), "%s", key);
    json_decref(clean);
}

void known_settle(const struct sweep *sweep, json_t *results, bool is_whole)
{
    json_t *totals = json_object(), *most = json_object(), *used = json_object();

    FOR_EACH_JSON (result, results)
        if (size_of(result, MEMBER(symptoms)))
            add_result(sweep, result, totals, most);
    FOR_EACH_JSON (result, results)
        take_known(sweep, result, totals, used);
    if (sweep->updates_baseline && is_whole)
        update(sweep, totals, used);
    else if (sweep->updates_baseline)
        append_text(get_value(sweep->report, MEMBER(warnings)),
                    "the baseline was left as it is, since the sweep is not whole");
    else if (is_whole)
        list_stale(sweep, totals, used);
    json_decref(totals);
    json_decref(most);
    json_decref(used);
}
