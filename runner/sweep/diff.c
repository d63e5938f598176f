#include "runner/sweep/diff.h"

#include "common/util/map.h"
#include "runner/judge/findings.h"
#include "runner/sweep/fatal_findings.h"

#include <inttypes.h>

struct key {
    char text[20];
};

static uint64_t hash_members(uint64_t hash, const json_t *object, const struct member *members,
                             size_t count)
{
    for (; count--; members++)
        hash = hash_bytes(hash, get_text(object, *members), strlen(get_text(object, *members)) + 1);
    return hash;
}

static struct key key_of(json_t *finding, const char *type, size_t depth)
{
    static const struct member of_finding[] = {MEMBER(kind), MEMBER(type), MEMBER(call)};
    static const struct member of_fatal[] = {MEMBER(signal)};
    static const struct member of_frame[] = {MEMBER(function), MEMBER(file), MEMBER(module),
                                             MEMBER(offset)};
    bool is_fatal = strcmp(type, "crash") == 0 || strcmp(type, "hang") == 0;
    uint64_t hash =
        hash_members(hash_bytes(0, type, strlen(type)), finding, is_fatal ? of_fatal : of_finding,
                     is_fatal ? COUNT_OF(of_fatal) : COUNT_OF(of_finding));
    struct key key;

    FOR_EACH_JSON (frame, get_value(finding, MEMBER(stack)))
        if (frame_index < depth)
            hash = hash_mix(hash_members(hash, frame, of_frame, COUNT_OF(of_frame)),
                            get_number(frame, MEMBER(line)));
    snprintf(key.text, sizeof key.text, "%016" PRIx64, hash);
    return key;
}

/* How many innermost frames identify the cause. The outer ones, shared with the failed call, only
 * say who called the buggy function. */
static size_t depth_of_cause(json_t *finding, const char *type, json_t *fault)
{
    json_t *own = get_value(finding, MEMBER(stack)), *faults = get_value(fault, MEMBER(stack));
    size_t depth = json_array_size(own), other = json_array_size(faults);

    if (strcmp(type, "crash") == 0)
        return has_text(finding, MEMBER(note), NOTE_UNCAUGHT) ? 0 : 1;
    while (depth && other &&
           json_equal(json_array_get(own, depth - 1), json_array_get(faults, other - 1)))
        depth--, other--;
    return depth ? depth : SIZE_MAX;
}

static void count_finding(json_t *finding, const char *type, void *counts)
{
    table_add_number(counts, key_of(finding, type, SIZE_MAX).text,
                     get_number(finding, MEMBER(count)));
}

json_t *diff_count_findings(json_t *report)
{
    json_t *counts = json_object();

    findings_visit(report, count_finding, counts);
    FOR_EACH_JSON (finding, get_value(report, MEMBER(known)))
        if (!finding_is_indirect(finding))
            count_finding(finding, get_text(finding, MEMBER(finding)), counts);
    return counts;
}

struct diff {
    json_t *new_findings, *counts, *clean_counts, *fault;
};

static void add_if_new(json_t *finding, const char *type, void *context)
{
    const struct diff *diff = context;
    struct key site = key_of(finding, type, SIZE_MAX);

    if (table_get_number(diff->counts, site.text) <=
        table_get_number(diff->clean_counts, site.text))
        return;
    json_object_del(diff->counts, site.text);   /* once for all processes */
    remove_member(finding, MEMBER(occurrence)); /* processes may race for it */
    json_array_append_new(
        diff->new_findings,
        OBJECT_OF(
            {MEMBER(type), text_value(type)}, {MEMBER(site), text_value(site.text)},
            {MEMBER(cause),
             text_value(key_of(finding, type, depth_of_cause(finding, type, diff->fault)).text)},
            {MEMBER(entry), json_incref(finding)}));
}

json_t *diff_new_findings(json_t *report, json_t *clean_counts, json_t *fault)
{
    struct diff diff = {json_array(), diff_count_findings(report), clean_counts, fault};

    findings_visit(report, add_if_new, &diff);
    json_decref(diff.counts);
    return diff.new_findings;
}
