#include "runner/sweep/diff.h"

#include "common/util/map.h"
#include "runner/judge/findings.h"
#include "runner/sweep/causes.h"
#include "runner/sweep/fatal_findings.h"
#include "runner/sweep/pools.h"
#include "runner/sweep/stacks.h"

struct diff {
    const struct sweep *sweep;
    json_t *new_findings, *counts;
    json_t *fault; /* its stack */
    bool fault_is_in_task;
};

static uint64_t hash_members(uint64_t hash, const json_t *object, const struct member *members,
                             size_t count)
{
    for (; count--; members++)
        hash = hash_bytes(hash, get_text(object, *members), strlen(get_text(object, *members)) + 1);
    return hash;
}

static uint64_t hash_heading(json_t *finding, const char *type)
{
    static const struct member of_finding[] = {MEMBER(kind), MEMBER(type), MEMBER(call)};
    static const struct member of_fatal[] = {MEMBER(signal)};
    bool is_fatal = strcmp(type, "crash") == 0 || strcmp(type, "hang") == 0;

    return hash_members(hash_bytes(0, type, strlen(type)), finding,
                        is_fatal ? of_fatal : of_finding,
                        is_fatal ? COUNT_OF(of_fatal) : COUNT_OF(of_finding));
}

static struct hash_text site_of(const struct diff *diff, json_t *finding, const char *type)
{
    json_t *stack = pools_trim(diff->sweep->tasks, get_value(finding, MEMBER(stack)));
    uint64_t hash = stacks_hash(hash_heading(finding, type), stack, SIZE_MAX);

    json_decref(stack);
    return stacks_hash_text(hash);
}

static struct hash_text cause_of(const struct diff *diff, json_t *finding, const char *type)
{
    json_t *stack = pools_trim(diff->sweep->tasks, get_value(finding, MEMBER(stack)));
    uint64_t hash = hash_heading(finding, type);

    if (strcmp(type, "crash") != 0)
        hash = causes_hash(hash, stack, diff->fault, diff->fault_is_in_task, diff->sweep->sites);
    else if (!has_text(finding, MEMBER(note), NOTE_UNCAUGHT))
        hash = stacks_hash(hash, stack, 1);
    json_decref(stack);
    return stacks_hash_text(hash);
}

static void count_finding(json_t *finding, const char *type, void *context)
{
    const struct diff *diff = context;

    table_add_number(diff->counts, site_of(diff, finding, type).text,
                     get_number(finding, MEMBER(count)));
}

json_t *diff_count_findings(const struct sweep *sweep, json_t *report)
{
    struct diff diff = {.sweep = sweep, .counts = json_object()};

    findings_visit(report, count_finding, &diff);
    FOR_EACH_JSON (finding, get_value(report, MEMBER(known)))
        if (!finding_is_indirect(finding))
            count_finding(finding, get_text(finding, MEMBER(finding)), &diff);
    return diff.counts;
}

static void add_if_new(json_t *finding, const char *type, void *context)
{
    const struct diff *diff = context;
    struct hash_text site = site_of(diff, finding, type);
    uint64_t count = table_get_number(diff->counts, site.text),
             clean_count = table_get_number(diff->sweep->clean_counts, site.text);

    if (count <= clean_count)
        return;
    json_object_del(diff->counts, site.text);   /* once for all processes */
    remove_member(finding, MEMBER(occurrence)); /* processes may race for it */
    json_array_append_new(diff->new_findings,
                          OBJECT_OF({MEMBER(type), text_value(type)},
                                    {MEMBER(site), text_value(site.text)},
                                    {MEMBER(cause), text_value(cause_of(diff, finding, type).text)},
                                    {MEMBER(count), number_value(count - clean_count)},
                                    {MEMBER(entry), json_incref(finding)}));
}

json_t *diff_new_findings(const struct sweep *sweep, json_t *report, json_t *fault)
{
    json_t *whole = get_value(fault, MEMBER(stack)), *trimmed = pools_trim(sweep->tasks, whole);
    struct diff diff = {.sweep = sweep,
                        .new_findings = json_array(),
                        .counts = diff_count_findings(sweep, report),
                        .fault = trimmed,
                        .fault_is_in_task = json_array_size(trimmed) < json_array_size(whole)};

    findings_visit(report, add_if_new, &diff);
    json_decref(diff.counts);
    json_decref(trimmed);
    return diff.new_findings;
}
