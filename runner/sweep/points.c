#include "runner/sweep/points.h"

#include "runner/judge/baseline.h"
#include "runner/read/account.h"
#include "runner/sweep/diff.h"
#include "runner/sweep/fatal_findings.h"
#include "runner/sweep/fault_run.h"
#include "runner/sweep/plan.h"
#include "runner/sweep/triage.h"
#include "runner/sweep/workers.h"

#include <stdlib.h>

struct sweeping {
    struct sweep *sweep;
    json_t *points, *clean_counts, *evidence;
    json_t *found; /* as a baseline: the most of each finding in any run */
};

static json_t *perform(void *context, size_t index)
{
    const struct sweeping *sweeping = context;
    return fault_run_perform(sweeping->sweep, json_array_get(sweeping->points, index),
                             sweeping->clean_counts);
}

static bool gather(void *context, size_t index, json_t *result)
{
    const struct sweeping *sweeping = context;
    json_t *report = sweeping->sweep->report, *run = get_value(result, MEMBER(run)), *count;
    const char *key;

    if (!result) {
        char *message =
            must_format("the run for %s could not be started, or was killed",
                        get_text(json_array_get(sweeping->points, index), MEMBER(rule)));
        account_add_error(report, message);
        free(message);
        return true;
    }
    json_t *new_findings = set_list(run, MEMBER(symptoms));
    FOR_EACH_JSON (finding, get_value(result, MEMBER(symptoms))) {
        triage_keep_evidence(sweeping->evidence, get_text(finding, MEMBER(site)),
                             get_number(run, MEMBER(point)), get_value(finding, MEMBER(entry)),
                             result);
        remove_member(finding, MEMBER(entry));
        remove_member(finding, MEMBER(count));
        json_array_append(new_findings, finding);
    }
    FOR_EACH_JSON (error, get_value(result, MEMBER(errors)))
        account_add_error(report, string_of(error));
    json_object_foreach (get_value(result, MEMBER(found)), key, count)
        table_set_number(
            sweeping->found, key,
            max_u64(table_get_number(sweeping->found, key), (uint64_t)json_integer_value(count)));
    json_array_append(get_value(report, MEMBER(runs)), run);
    return !has_text(run, MEMBER(outcome), "passed");
}

static void settle_baseline(const struct sweeping *sweeping)
{
    const struct sweep *sweep = sweeping->sweep;
    json_t *report = sweep->report, *allowed;
    bool is_complete = get_number(report, MEMBER(points)) == get_number(report, MEMBER(planned)) &&
                       !size_of(report, MEMBER(errors));
    struct problem problem;
    const char *key;

    if (sweep->updates_baseline && is_complete) {
        baseline_keep_open_ended(sweeping->found, sweep->baseline);
        if (baseline_write(sweeping->found, sweep->baseline_path, &problem) < 0)
            account_add_error(report, problem.text);
    } else if (sweep->updates_baseline) {
        append_text(get_value(report, MEMBER(warnings)),
                    "the baseline was left as it is, since the sweep is not whole");
    } else if (is_complete) {
        json_object_foreach (sweep->baseline, key, allowed)
            if (!json_object_get(sweeping->found, key))
                append_text(get_value(report, MEMBER(stale_baseline)), "%s", key);
    }
}

static json_t *count_clean_findings(const struct sweep *sweep)
{
    json_t *copy = json_copy(sweep->clean);

    fatal_findings_add(copy, NULL, (struct outcome){0});
    json_t *clean_counts = diff_count_findings(sweep, copy);
    json_decref(copy);
    return clean_counts;
}

void sweep_points(struct sweep *sweep)
{
    struct sweeping sweeping = {sweep, plan_make(sweep), count_clean_findings(sweep), json_object(),
                                baseline_of(sweep->clean, NULL)};

    if (!get_number(sweep->report, MEMBER(planned)) && !sweep->scenario.allow_no_gpu)
        account_add_error(sweep->report,
                          options_get(sweep->options, OPTION_CALLS)
                              ? "the command made none of the --calls, so nothing was checked"
                              : "the command made no call that can fail, so nothing was checked");
    sweep->interrupted = workers_run(&(struct work){
        json_array_size(sweeping.points), sweep->settings.jobs, &sweeping, perform, gather});
    triage_group_findings(sweep->report, sweeping.evidence);
    settle_baseline(&sweeping);
    json_decref(sweeping.points);
    json_decref(sweeping.clean_counts);
    json_decref(sweeping.evidence);
    json_decref(sweeping.found);
}
