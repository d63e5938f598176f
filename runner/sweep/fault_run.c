#include "runner/sweep/fault_run.h"

#include "runner/judge/expectations.h"
#include "runner/judge/findings.h"
#include "runner/judge/suppressions.h"
#include "runner/read/account.h"
#include "runner/run/variables.h"
#include "runner/sweep/diff.h"
#include "runner/sweep/fatal_findings.h"
#include "runner/sweep/known.h"
#include "runner/sweep/plan.h"
#include "runner/sweep/repeat.h"

#include <stdlib.h>

struct fault_run {
    struct sweep *sweep;
    struct rule *rule; /* the injected fault, appended to the scenario's rules */
    json_t *report, *fault;
    struct outcome outcome;
    bool was_reached;
};

static void run_with(struct fault_run *run, const char *rule_text)
{
    struct setup *setup = &run->sweep->scenario.setup;
    struct problem problem;

    if (rule_parse(run->rule, rule_text, setup->device_count, &problem) < 0) {
        run->report = account_start(setup);
        account_add_error(run->report, problem.text);
        return;
    }
    run->report = sweep_run_again(run->sweep, &run->outcome);
    json_t *rule = json_array_get(get_value(run->report, MEMBER(faults)), setup->rule_count - 1);
    run->fault = json_array_get(get_value(rule, MEMBER(sites)), 0);
    /* If one of the scenario's own rules failed this call first, the clean run has covered the
     * point. */
    run->was_reached =
        run->fault || (setup->rule_count > 1 && get_number(rule, MEMBER(matched)) >= run->rule->n);
    if (run->outcome.start_error)
        account_add_error(run->report,
                          string_of(json_array_get(get_value(run->report, MEMBER(reasons)), 0)));
}

/* If all the calls were made again, but not with this stack, a pool may have given the task to
 * threads that took no part in the clean run. A fault with no "nth" is from a run with threads. */
static void try_other_threads(struct fault_run *run, const json_t *point)
{
    const char *call = get_text(point, MEMBER(call));
    struct fault_run again = *run;

    if (table_get_number(get_value(run->report, MEMBER(calls)), call) !=
        table_get_number(get_value(run->sweep->clean, MEMBER(calls)), call))
        return;
    run_with(&again, get_text(point, MEMBER(looser)));
    if (again.outcome.interrupted || get_flag(point, MEMBER(on_worker)) ||
        !get_number(again.fault, MEMBER(nth)))
        *run = again;
}

static bool is_leak_on_error_exit(json_t *finding, const char *type, void *context)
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
    for (enum expect_list id = EXPECT_LEAKS; id <= EXPECT_UNSUPPORTED; id++)
        if (expect->lists[id].ignored)
            set_list(report, expectations_list(id));
    set_list(report, MEMBER(growth));
}

/* Takes out what suppressions and --allow-exit-leaks allow, and counts it in
 * `result`. */
static void filter_findings(const struct fault_run *run, json_t *result)
{
    static const struct member lists[] = {MEMBER(suppressed), MEMBER(known), MEMBER(exit_leaks)};
    const struct sweep *sweep = run->sweep;
    json_t *report = run->report;

    drop_ignored(report, &sweep->scenario.expect);
    suppressions_apply(report, &sweep->scenario.suppressions);
    set_list(report, MEMBER(exit_leaks));
    if (sweep->settings.allow_exit_leaks)
        findings_move(report, MEMBER(exit_leaks), is_leak_on_error_exit, report);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_number(get_value(result, MEMBER(run)), lists[i], size_of(report, lists[i]));
}

/* A plain "CALL:N" is easier to read, and still works after the program has been rebuilt. */
static json_t *make_replay(const struct fault_run *run)
{
    struct rule rule = *run->rule;

    if (get_number(run->fault, MEMBER(nth)) && size_of(run->sweep->clean, MEMBER(processes)) == 1 &&
        size_of(run->report, MEMBER(processes)) == 1) {
        rule.n = get_number(run->fault, MEMBER(nth));
        rule.site_count = 0;
    }
    return sweep_replay(run->sweep, OPTION_FAIL, rule_describe(&rule).text, run->outcome.timed_out);
}

static void judge(const struct fault_run *run, json_t *result)
{
    static const struct member members[] = {MEMBER(call), MEMBER(error), MEMBER(process),
                                            MEMBER(stack)};
    json_t *fault = json_object();

    fatal_findings_add(run->report, run->fault, run->outcome);
    filter_findings(run, result);
    set_value(result, MEMBER(symptoms), diff_new_findings(run->sweep, run->report, run->fault));
    if (run->sweep->baseline)
        known_mark(run->sweep, run->report, get_value(result, MEMBER(symptoms)), run->fault);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        copy_member(fault, run->fault, members[i]);
    set_value(result, MEMBER(fault), fault);
    set_value(result, MEMBER(replay), make_replay(run));
}

/* A sanitizer's handler exits by a bare system call, which would hide the crash. */
static void take_signals_from_sanitizers(void)
{
    static const char *const variables[] = {"ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS",
                                            "UBSAN_OPTIONS"};

    for (size_t i = 0; i < COUNT_OF(variables); i++)
        variable_append(variables[i], "handle_segv=0:handle_sigbus=0:handle_sigfpe=0");
}

json_t *fault_run_perform(struct sweep *sweep, json_t *point)
{
    struct setup *setup = &sweep->scenario.setup;
    struct fault_run run = {.sweep = sweep, .rule = &setup->rules[setup->rule_count++]};
    json_t *result = OBJECT_OF({MEMBER(run), json_incref(point)});

    take_signals_from_sanitizers();
    run_with(&run, get_text(point, MEMBER(rule)));
    if (!run.was_reached && !run.outcome.interrupted && get_value(point, MEMBER(fallback)))
        run_with(&run, get_text(point, MEMBER(fallback)));
    if (!run.was_reached && !run.outcome.interrupted && get_value(point, MEMBER(looser)))
        try_other_threads(&run, point);
    if (run.outcome.interrupted)
        return NULL;
    plan_drop_hints(point);
    copy_member(point, run.report, MEMBER(exit));
    copy_member(point, run.report, MEMBER(elapsed_ms));
    copy_member(result, run.report, MEMBER(errors));
    if (run.fault)
        judge(&run, result);
    set_text(point, MEMBER(outcome),
             size_of(result, MEMBER(errors))     ? "error"
             : size_of(result, MEMBER(symptoms)) ? "failed"
             : run.was_reached                   ? "passed"
                                                 : "not_reached");
    return result;
}
