#include "runner/sweep/attempt.h"

#include "runner/judge/baseline.h"
#include "runner/judge/excuses.h"
#include "runner/judge/expectations.h"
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
        json_array_get(get_value(attempt->report, MEMBER(faults)), setup->rule_count - 1);
    attempt->fault = json_array_get(get_value(rule, MEMBER(sites)), 0);
    /* If a rule of the scenario's own struck first, the clean run has tried this point. */
    attempt->was_reached =
        attempt->fault ||
        (setup->rule_count > 1 && get_number(rule, MEMBER(matched)) >= attempt->rule->n);
    if (attempt->outcome.start_error)
        account_add_error(attempt->report, string_of(json_array_get(
                                               get_value(attempt->report, MEMBER(reasons)), 0)));
}

static bool has_given_up(json_t *finding, const char *type, void *context)
{
    json_t *report = context, *ending = get_value(report, MEMBER(exit));

    FOR_EACH_JSON (process, get_value(report, MEMBER(processes)))
        if (has_text(process, MEMBER(command), get_text(finding, MEMBER(process))) &&
            get_number(process, MEMBER(occurrence)) == get_number(finding, MEMBER(occurrence)) &&
            json_is_integer(get_value(process, MEMBER(code))))
            ending = process;
    return strcmp(type, "leak") == 0 && !finding_is_indirect(finding) &&
           get_number(ending, MEMBER(code));
}

/* Growth is a trend of a whole run, and a fault cuts that short. */
static void drop_ignored(json_t *report, const struct expect *expect)
{
    for (enum tally_id id = TALLY_LEAKS; id <= TALLY_UNSUPPORTED; id++)
        if (expect->tallies[id].ignored)
            set_list(report, expectations_list(id));
    set_list(report, MEMBER(growth));
}

static void excuse(const struct attempt *attempt, json_t *result)
{
    static const struct member lists[] = {MEMBER(suppressed), MEMBER(known), MEMBER(exit_leaks)};
    const struct sweep *sweep = attempt->sweep;
    json_t *report = attempt->report;

    drop_ignored(report, &sweep->scenario.expect);
    suppressions_apply(report, &sweep->scenario.suppressions);
    set_list(report, MEMBER(exit_leaks));
    if (sweep->settings.allow_exit_leaks)
        excuses_move(report, MEMBER(exit_leaks), has_given_up, report);
    if (sweep->baseline) {
        json_t *found = baseline_of(report, NULL);
        baseline_apply(sweep->updates_baseline ? found : sweep->baseline, report);
        set_value(result, MEMBER(found), found);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_number(get_value(result, MEMBER(run)), lists[i], size_of(report, lists[i]));
}

/* A plain "CALL:N" is easier to read, and still works after the program has been rebuilt. */
static json_t *make_replay(const struct attempt *attempt)
{
    struct rule rule = *attempt->rule;

    if (get_number(attempt->fault, MEMBER(nth)) &&
        size_of(attempt->sweep->clean, MEMBER(processes)) == 1 &&
        size_of(attempt->report, MEMBER(processes)) == 1) {
        rule.n = get_number(attempt->fault, MEMBER(nth));
        rule.site = 0;
    }
    return sweep_replay(attempt->sweep, OPTION_FAIL, rule_describe(&rule).text,
                        attempt->outcome.timed_out);
}

static void judge(const struct attempt *attempt, json_t *result, json_t *usual)
{
    static const struct member members[] = {MEMBER(call), MEMBER(error), MEMBER(process),
                                            MEMBER(stack)};
    json_t *fault = json_object();

    symptoms_list_endings(attempt->report, attempt->fault, attempt->outcome);
    excuse(attempt, result);
    set_value(result, MEMBER(symptoms), symptoms_find(attempt->report, usual, attempt->fault));
    for (size_t i = 0; i < COUNT_OF(members); i++)
        copy_member(fault, attempt->fault, members[i]);
    set_value(result, MEMBER(fault), fault);
    set_value(result, MEMBER(replay), make_replay(attempt));
}

json_t *attempt_point(struct sweep *sweep, json_t *point, json_t *usual)
{
    struct setup *setup = &sweep->scenario.setup;
    struct attempt attempt = {.sweep = sweep, .rule = &setup->rules[setup->rule_count++]};
    json_t *result = OBJECT_OF({MEMBER(run), json_incref(point)});

    run_with(&attempt, get_text(point, MEMBER(rule)));
    if (!attempt.was_reached && !attempt.outcome.interrupted && get_value(point, MEMBER(fallback)))
        run_with(&attempt, get_text(point, MEMBER(fallback)));
    if (attempt.outcome.interrupted)
        return NULL;
    remove_member(point, MEMBER(fallback));
    copy_member(point, attempt.report, MEMBER(exit));
    copy_member(result, attempt.report, MEMBER(errors));
    if (attempt.fault)
        judge(&attempt, result, usual);
    set_text(point, MEMBER(outcome),
             size_of(result, MEMBER(errors))     ? "error"
             : size_of(result, MEMBER(symptoms)) ? "failed"
             : attempt.was_reached               ? "passed"
                                                 : "not_reached");
    return result;
}
