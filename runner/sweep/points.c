#include "runner/sweep/points.h"

#include "runner/read/account.h"
#include "runner/sweep/diff.h"
#include "runner/sweep/fatal_findings.h"
#include "runner/sweep/fault_run.h"
#include "runner/sweep/known.h"
#include "runner/sweep/plan.h"
#include "runner/sweep/triage.h"
#include "runner/sweep/workers.h"

#include <stdlib.h>

struct sweeping {
    struct sweep *sweep;
    json_t *points, *results;
};

static json_t *perform(void *context, size_t index)
{
    const struct sweeping *sweeping = context;
    return fault_run_perform(sweeping->sweep, json_array_get(sweeping->points, index));
}

static bool gather(void *context, size_t index, json_t *result)
{
    const struct sweeping *sweeping = context;
    json_t *report = sweeping->sweep->report;

    if (!result) {
        char *message =
            must_format("the run for %s could not be started, or was killed",
                        get_text(json_array_get(sweeping->points, index), MEMBER(rule)));
        account_add_error(report, message);
        free(message);
        return true;
    }
    FOR_EACH_JSON (error, get_value(result, MEMBER(errors)))
        account_add_error(report, string_of(error));
    json_array_append(sweeping->results, result);
    return !has_text(get_value(result, MEMBER(run)), MEMBER(outcome), "passed");
}

static void add_run(json_t *report, json_t *result, json_t *evidence)
{
    json_t *run = get_value(result, MEMBER(run)), *findings = set_list(run, MEMBER(symptoms));

    FOR_EACH_JSON (finding, get_value(result, MEMBER(symptoms))) {
        json_t *listed = append_object(findings);
        copy_member(listed, finding, MEMBER(type));
        copy_member(listed, finding, MEMBER(site));
        copy_member(listed, finding, MEMBER(cause));
        triage_keep_evidence(evidence, get_text(finding, MEMBER(site)),
                             get_number(run, MEMBER(point)), get_value(finding, MEMBER(entry)),
                             result);
    }
    if (!json_array_size(findings) && has_text(run, MEMBER(outcome), "failed"))
        set_text(run, MEMBER(outcome), "passed"); /* the baseline has them all */
    json_array_append(get_value(report, MEMBER(runs)), run);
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
    struct sweeping sweeping = {sweep, plan_make(sweep), json_array()};
    json_t *report = sweep->report, *evidence = json_object();

    sweep->clean_counts = count_clean_findings(sweep);
    sweep->interrupted = workers_run(&(struct work){
        json_array_size(sweeping.points), sweep->settings.jobs, &sweeping, perform, gather});
    if (sweep->baseline)
        known_settle(sweep, sweeping.results,
                     json_array_size(sweeping.results) == get_number(report, MEMBER(planned)) &&
                         !size_of(report, MEMBER(errors)));
    FOR_EACH_JSON (result, sweeping.results)
        add_run(report, result, evidence);
    triage_group_findings(report, evidence);
    json_decref(sweeping.points);
    json_decref(sweeping.results);
    json_decref(sweep->clean_counts);
    json_decref(evidence);
}

void sweep_list_points(struct sweep *sweep)
{
    json_t *points = plan_make(sweep);
    uint64_t at_a_time = min_u64(sweep->settings.jobs, sweep->settings.cores);

    FOR_EACH_JSON (point, points)
        plan_drop_hints(point);
    set_value(sweep->report, MEMBER(listed), points);
    set_number(sweep->report, MEMBER(expected_ms),
               sweep->clean_ms * (1 + round_up(json_array_size(points), at_a_time) / at_a_time));
}
