#include "runner/judge/verdict.h"

#include "common/util/signals.h"
#include "runner/judge/baseline.h"
#include "runner/judge/expectations.h"
#include "runner/judge/findings.h"
#include "runner/judge/suppressions.h"
#include "runner/read/account.h"
#include "runner/util/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_BLAMED 3

json_t *verdict_baseline(const struct scenario *scenario, struct problem *problem)
{
    if (access(scenario->baseline, F_OK) == 0 || errno != ENOENT)
        return baseline_read(scenario->baseline, problem);
    if (scenario->update_baseline)
        return json_object();
    problem_set(problem, "the baseline %s does not exist; --update-baseline makes it",
                scenario->baseline);
    return NULL;
}

int verdict_check_baseline(const struct scenario *scenario, struct problem *problem)
{
    if (scenario->baseline) {
        json_t *baseline = verdict_baseline(scenario, problem);
        if (!baseline)
            return -EINVAL;
        json_decref(baseline);
    }
    return scenario->update_baseline ? output_check(scenario->baseline, problem) : 0;
}

/* Only a run that ended as expected (`is_complete`) shows every finding, so only it may update the
 * baseline. */
static void use_baseline(json_t *report, const struct scenario *scenario, bool is_complete)
{
    struct problem problem;
    json_t *baseline = verdict_baseline(scenario, &problem);

    if (baseline && scenario->update_baseline && is_complete) {
        json_t *old = baseline;
        baseline = baseline_of(report, old);
        json_decref(old);
        if (!scenario->defers_update && baseline_write(baseline, scenario->baseline, &problem) < 0)
            account_add_error(report, problem.text);
    } else if (scenario->update_baseline) {
        append_text(get_value(report, MEMBER(warnings)),
                    "the baseline was left as it is, since this run did not end as expected");
    }
    if (baseline)
        baseline_apply(baseline, report);
    else
        account_add_error(report, problem.text);
    json_decref(baseline);
}

/* The exit status that follows from how the command ended, whatever its findings. Adds the reason.
 */
static int judge_run(json_t *report, const struct scenario *scenario, const char *program,
                     struct outcome outcome)
{
    json_t *reasons = get_value(report, MEMBER(reasons));
    bool allowed = expect_allows_exit(&scenario->expect, outcome.code, outcome.signal);

    if (outcome.start_error) {
        append_text(reasons, "cannot run %s: %s", program, strerror(outcome.start_error));
        return outcome.start_error == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
    }
    if (outcome.timed_out) {
        append_text(reasons, "the command was still running after %g s",
                    (double)scenario->timeout_ms / 1000);
        return STATUS_TIMEOUT;
    }
    if (!allowed && outcome.signal) {
        append_text(reasons, "the command was killed by %s", signal_name(outcome.signal).text);
        return STATUS_SIGNAL_BASE + outcome.signal;
    }
    if (!allowed && outcome.code) {
        append_text(reasons, "the command exited with status %d", outcome.code);
        return outcome.code;
    }
    if (!allowed)
        expectations_miss_exit(report, &scenario->expect);
    if (size_of(report, MEMBER(errors)))
        return STATUS_PASS;
    if (!size_of(report, MEMBER(processes)) && !scenario->allow_no_gpu) {
        append_text(reasons, "no process reached the driver, so nothing was checked; pass "
                             "--allow-no-gpu if that is fine, or see `decoygpu env` if the command "
                             "clears its environment");
        return STATUS_ERROR;
    }
    if (!scenario->require_work || account_shows_work(report))
        return STATUS_PASS;
    append_text(reasons, "no object was created and no kernel launched, so nothing was checked");
    return STATUS_FINDINGS;
}

/* The likeliest reason why a command failed comes first, as it is not the command's fault. */
static void blame_unsupported(json_t *report)
{
    json_t *calls = json_array();

    FOR_EACH_JSON (site, get_value(report, MEMBER(unsupported)))
        account_add_message(calls, get_text(site, MEMBER(call)));
    char *names = must_format("%s", string_of(json_array_get(calls, 0)));
    for (size_t i = 1; i < min_u64(json_array_size(calls), MOST_BLAMED + 1); i++) {
        char *longer = must_format("%s, %s", names,
                                   i < MOST_BLAMED ? string_of(json_array_get(calls, i)) : "...");
        free(names);
        names = longer;
    }
    if (*names)
        json_array_insert_new(get_value(report, MEMBER(reasons)), 0,
                              json_sprintf("decoygpu does not support what %s asked", names));
    free(names);
    json_decref(calls);
}

static void judge_rules(json_t *report)
{
    size_t idle = 0;

    FOR_EACH_JSON (fault, get_value(report, MEMBER(faults)))
        idle += !get_number(fault, MEMBER(fired));
    if (idle)
        append_text(get_value(report, MEMBER(reasons)), "%zu fault rule%s never fired", idle,
                    plural(idle, "s"));
}

int verdict_conclude(json_t *report, int status)
{
    json_t *reasons = get_value(report, MEMBER(reasons));

    if (size_of(report, MEMBER(errors))) {
        json_array_insert_new(reasons, 0, json_string("decoygpu could not finish its work"));
        status = STATUS_ERROR;
    }
    if (!status && json_array_size(reasons))
        status = STATUS_FINDINGS;
    set_number(report, MEMBER(status), (uint64_t)status);
    set_text(report, MEMBER(verdict), status ? "fail" : "pass");
    return status;
}

/* Whether the leaks are the one reason to fail, and all of them are kept. */
static bool has_only_kept(json_t *report, const struct expect *expect)
{
    const struct list_bounds *bounds = &expect->lists[EXPECT_LEAKS];
    size_t kept = 0;

    FOR_EACH_JSON (leak, get_value(report, MEMBER(leaks))) {
        if (finding_counts(leak) && !get_flag(leak, MEMBER(reachable)))
            return false;
        kept += finding_counts(leak);
    }
    return kept && !bounds->given && !bounds->ignored && size_of(report, MEMBER(reasons)) == 1 &&
           !size_of(report, MEMBER(errors));
}

int verdict_reach(json_t *report, const struct scenario *scenario, const char *program,
                  struct outcome outcome)
{
    json_t *ending = get_value(report, MEMBER(exit));

    if (outcome.signal)
        set_text(ending, MEMBER(signal), signal_name(outcome.signal).text);
    else if (!outcome.start_error)
        set_number(ending, MEMBER(code), (uint64_t)outcome.code);
    int status = judge_run(report, scenario, program, outcome);
    suppressions_apply(report, &scenario->suppressions);
    if (scenario->baseline)
        use_baseline(report, scenario,
                     !status && !outcome.signal && !outcome.interrupted &&
                         size_of(report, MEMBER(processes)) && !size_of(report, MEMBER(errors)));
    if (status && !outcome.interrupted)
        blame_unsupported(report);
    if (!outcome.start_error) {
        expectations_check(report, &scenario->expect, scenario->setup.warm_up);
        judge_rules(report);
        if (scenario->setup.iteration_call != NO_CALL_ID && !get_number(report, MEMBER(iterations)))
            append_text(get_value(report, MEMBER(warnings)),
                        "the iteration call, %s, was never made",
                        catalog_calls[scenario->setup.iteration_call].name);
    }
    if (!status && has_only_kept(report, &scenario->expect))
        set_value(report, MEMBER(only_kept), json_true());
    return verdict_conclude(report, status);
}
