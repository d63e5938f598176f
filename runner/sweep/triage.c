#include "runner/sweep/triage.h"

#include "runner/judge/verdict.h"

#include <inttypes.h>
#include <stdlib.h>

void triage_keep_evidence(json_t *evidence, const char *site, uint64_t point, json_t *entry,
                          const json_t *source)
{
    json_t *kept = json_object_get(evidence, site);

    if (kept && get_number(kept, MEMBER(point)) <= point)
        return;
    kept = OBJECT_OF({MEMBER(point), number_value(point)}, {MEMBER(entry), json_incref(entry)});
    if (!get_value(entry, MEMBER(site)))
        set_text(entry, MEMBER(site), site);
    copy_member(kept, source, MEMBER(fault));
    copy_member(kept, source, MEMBER(replay));
    json_object_set_new(evidence, site, kept);
}

static int by_point(const void *left, const void *right)
{
    uint64_t a = get_number(*(json_t *const *)left, MEMBER(point)),
             b = get_number(*(json_t *const *)right, MEMBER(point));
    return (a > b) - (a < b);
}

static void sort_runs(json_t *report)
{
    json_t *unsorted = json_incref(get_value(report, MEMBER(runs))),
           *sorted = set_list(report, MEMBER(runs));
    size_t count = json_array_size(unsorted);
    json_t **runs = must_have(calloc(count + 1, sizeof(json_t *)));

    FOR_EACH_JSON (run, unsorted)
        runs[run_index] = run;
    qsort(runs, count, sizeof(json_t *), by_point);
    for (size_t i = 0; i < count; i++)
        json_array_append(sorted, runs[i]);
    free(runs);
    json_decref(unsorted);
}

/* Union-find: `links` leads from a hash to another of the same cause, and in the end to their root.
 */
static const char *root_of(const json_t *links, const char *key)
{
    while (json_object_get(links, key))
        key = string_of(json_object_get(links, key));
    return key;
}

static json_t *link_keys(json_t *runs)
{
    json_t *links = json_object();

    FOR_EACH_JSON (run, runs) {
        FOR_EACH_JSON (finding, get_value(run, MEMBER(symptoms))) {
            const char *site = root_of(links, get_text(finding, MEMBER(site)));
            const char *cause = root_of(links, get_text(finding, MEMBER(cause)));
            if (strcmp(site, cause) != 0)
                json_object_set_new(links, site, text_value(cause));
        }
    }
    return links;
}

/* A table by root, in order of appearance, of each cause's "first" finding and all its "points". */
static json_t *group_causes(json_t *runs)
{
    json_t *links = link_keys(runs), *causes = json_object();

    FOR_EACH_JSON (run, runs) {
        FOR_EACH_JSON (finding, get_value(run, MEMBER(symptoms))) {
            const char *root = root_of(links, get_text(finding, MEMBER(site)));
            if (!json_object_get(causes, root))
                json_object_set_new(causes, root,
                                    OBJECT_OF({MEMBER(first), json_incref(finding)},
                                              {MEMBER(points), json_array()}));
            json_t *points = get_value(json_object_get(causes, root), MEMBER(points));
            if (!json_equal(json_array_get(points, json_array_size(points) - 1),
                            get_value(run, MEMBER(point))))
                json_array_append(points, get_value(run, MEMBER(point)));
        }
    }
    json_decref(links);
    return causes;
}

static json_t *start_finding(json_t *findings, const json_t *cause, const json_t *shown)
{
    json_t *finding = append_object(findings), *entry = get_value(shown, MEMBER(entry));

    set_number(finding, MEMBER(id), json_array_size(findings));
    copy_member(finding, get_value(cause, MEMBER(first)), MEMBER(type));
    copy_member(finding, get_value(shown, MEMBER(fault)), MEMBER(call));
    copy_member(finding, shown, MEMBER(replay));
    copy_member(finding, entry, MEMBER(stack));
    copy_member(finding, shown, MEMBER(fault));
    copy_member(finding, cause, MEMBER(points));
    set_list(finding, MEMBER(evidence));
    return finding;
}

/* Causes of one type that appear at the same points become one finding, such as all the objects
 * that one early return leaks. */
static void add_findings(json_t *findings, json_t *causes, json_t *evidence)
{
    json_t *by_points = json_object(), *cause;
    const char *root;

    json_object_foreach (causes, root, cause) {
        json_t *first = get_value(cause, MEMBER(first));
        json_t *shown = json_object_get(evidence, get_text(first, MEMBER(site)));
        char *points = must_have(json_dumps(get_value(cause, MEMBER(points)), JSON_COMPACT));
        char *key = must_format("%s%s", get_text(first, MEMBER(type)), points);
        if (!json_object_get(by_points, key))
            json_object_set(by_points, key, start_finding(findings, cause, shown));
        json_array_append(get_value(json_object_get(by_points, key), MEMBER(evidence)),
                          get_value(shown, MEMBER(entry)));
        free(key);
        free(points);
    }
    json_decref(by_points);
}

void triage_group_findings(json_t *report, json_t *evidence)
{
    sort_runs(report);
    json_t *runs = get_value(report, MEMBER(runs)), *causes = group_causes(runs);
    add_findings(set_list(report, MEMBER(findings)), causes, evidence);
    json_decref(causes);
    set_number(report, MEMBER(points), json_array_size(runs));
    set_number(report, MEMBER(unreached), 0);
    FOR_EACH_JSON (run, runs)
        add_number(report, MEMBER(unreached), has_text(run, MEMBER(outcome), "not_reached"));
}

bool triage_can_sweep(const json_t *clean)
{
    return has_passed(clean) ||
           (get_number(clean, MEMBER(status)) == STATUS_FINDINGS &&
            get_number(get_value(clean, MEMBER(exit)), MEMBER(code)) != STATUS_FINDINGS);
}

void triage_conclude(json_t *report)
{
    json_t *clean = get_value(report, MEMBER(clean)), *reasons = get_value(report, MEMBER(reasons));
    uint64_t interrupted = get_number(report, MEMBER(interrupted)),
             unreached = get_number(report, MEMBER(unreached));
    size_t count = size_of(report, MEMBER(findings));

    /* An error path may lose what the clean run keeps, so that hint does not hold for a sweep. */
    remove_member(clean, MEMBER(only_kept));
    if (interrupted)
        append_text(reasons, "interrupted");
    FOR_EACH_JSON (reason, get_value(clean, MEMBER(reasons)))
        append_text(reasons, "%s%s", reason_index ? "" : "with no fault, ", string_of(reason));
    if (count)
        append_text(reasons, "%zu finding%s", count, plural(count, "s"));
    if (unreached && !get_flag(report, MEMBER(allow_unreached)))
        append_text(reasons, "%" PRIu64 " point%s not reached again", unreached,
                    plural(unreached, "s"));
    verdict_conclude(report, interrupted ? STATUS_SIGNAL_BASE + (int)interrupted
                                         : (int)get_number(clean, MEMBER(status)));
}
