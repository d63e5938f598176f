#include "runner/sweep/attempt.h"

#include "runner/judge/baseline.h"
#include "runner/judge/excuses.h"
#include "runner/judge/suppressions.h"
#include "runner/read/account.h"
#include "runner/sweep/repeat.h"
#include "runner/sweep/symptoms.h"

#include <stdlib.h>

struct attempt {
    struct sweep *sweep;
    struct rule *rule; /* the last of the scenario's */
    json_t *report, *fault;
    struct outcome outcome;
    bool was_reached;
};

static void run_with(struct attempt *attempt, const char *rule_text)
{
    struct setup *setup = &attempt->sweep->scenario.setup;
    struct problem problem;

    if (rule_parse(attempt->rule, rule_text, setup->device_count, &problem) < 0) {
        attempt->report = account_start(setup);
        account_add_error(attempt->report, problem.text);
        return;
    }
    attempt->report = sweep_run_again(attempt->sweep, &attempt->outcome);
    json_t *rule =
        json_array_get(json_object_get(attempt->report, "faults"), setup->rule_count - 1);
    attempt->fault = json_array_get(json_object_get(rule, "sites"), 0);
    /* If a rule of the scenario's own struck first, the clean run has tried this point. */
    attempt->was_reached = attempt->fault || (setup->rule_count > 1 &&
                                              get_number(rule, "matched") >= attempt->rule->n);
    if (attempt->outcome.start_error)
        account_add_error(attempt->report, string_of(json_array_get(
                                               json_object_get(attempt->report, "reasons"), 0)));
}

static bool has_given_up(json_t *finding, const char *type, void *context)
{
    json_t *report = context, *ending = json_object_get(report, "exit");

    FOR_EACH_JSON (process, json_object_get(report, "processes"))
        if (has_text(process, "command", get_text(finding, "process")) &&
            get_number(process, "occurrence") == get_number(finding, "occurrence") &&
            json_is_integer(json_object_get(process, "code")))
            ending = process;
    return strcmp(type, "leak") == 0 && !finding_is_indirect(finding) && get_number(ending, "code");
}

/* Growth is a trend of a whole run, and a fault cuts that short. */
static void drop_ignored(json_t *report, const struct expect *expect)
{
    for (enum tally_id id = TALLY_LEAKS; id <= TALLY_UNSUPPORTED; id++)
        if (expect->tallies[id].ignored)
            set_list(report, tally_key(id));
    set_list(report, "growth");
}

static void excuse(const struct attempt *attempt, json_t *result)
{
    static const char *const lists[] = {"suppressed", "known", "exit_leaks"};
    const struct sweep *sweep = attempt->sweep;
    json_t *report = attempt->report;

    drop_ignored(report, &sweep->scenario.expect);
    suppressions_apply(report, &sweep->scenario.suppressions);
    set_list(report, "exit_leaks");
    if (sweep->settings.allow_exit_leaks)
        excuses_move(report, "exit_leaks", has_given_up, report);
    if (sweep->baseline) {
        json_t *found = baseline_of(report, NULL);
        baseline_apply(sweep->updates_baseline ? found : sweep->baseline, report);
        json_object_set_new(result, "found", found);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_number(json_object_get(result, "run"), lists[i], size_of(report, lists[i]));
}

/* A plain "CALL:N" is easier to read, and still works after the program has been rebuilt. */
static json_t *make_replay(const struct attempt *attempt)
{
    struct rule rule = *attempt->rule;

    if (get_number(attempt->fault, "nth") && size_of(attempt->sweep->clean, "processes") == 1 &&
        size_of(attempt->report, "processes") == 1) {
        rule.n = get_number(attempt->fault, "nth");
        rule.site = 0;
    }
    return sweep_replay(attempt->sweep, OPTION_FAIL, rule_describe(&rule).text,
                        attempt->outcome.timed_out);
}

static void judge(const struct attempt *attempt, json_t *result, json_t *usual)
{
    static const char *const members[] = {"call", "error", "process", "stack"};
    json_t *fault = json_object();

    symptoms_list_endings(attempt->report, attempt->fault, attempt->outcome);
    excuse(attempt, result);
    json_object_set_new(result, "symptoms", symptoms_find(attempt->report, usual, attempt->fault));
    for (size_t i = 0; i < COUNT_OF(members); i++)
        copy_member(fault, attempt->fault, members[i]);
    json_object_set_new(result, "fault", fault);
    json_object_set_new(result, "replay", make_replay(attempt));
}

json_t *attempt_point(struct sweep *sweep, json_t *point, json_t *usual)
{
    struct setup *setup = &sweep->scenario.setup;
    struct attempt attempt = {.sweep = sweep, .rule = &setup->rules[setup->rule_count++]};
    json_t *result = json_pack("{sO}", "run", point);

    run_with(&attempt, get_text(point, "rule"));
    if (!attempt.was_reached && !attempt.outcome.interrupted && json_object_get(point, "fallback"))
        run_with(&attempt, get_text(point, "fallback"));
    if (attempt.outcome.interrupted)
        return NULL;
    json_object_del(point, "fallback");
    copy_member(point, attempt.report, "exit");
    copy_member(result, attempt.report, "errors");
    if (attempt.fault)
        judge(&attempt, result, usual);
    set_text(point, "outcome",
             size_of(result, "errors")     ? "error"
             : size_of(result, "symptoms") ? "failed"
             : attempt.was_reached         ? "passed"
                                           : "not_reached");
    return result;
}
