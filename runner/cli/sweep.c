#include "common/util/clock.h"
#include "runner/cli/commands.h"
#include "runner/read/account.h"
#include "runner/sweep/memory.h"
#include "runner/sweep/points.h"
#include "runner/sweep/pools.h"
#include "runner/sweep/triage.h"
#include "runner/util/shell.h"
#include "runner/write/formats.h"

#include <errno.h>
#include <stdlib.h>

#define SLOWDOWN 10
#define SLACK_MS 5000
#define LEAST_LIMIT_MS 10000

/* In coarse steps, so that a replay's --timeout seldom differs from one sweep to the next. */
static uint64_t derive_limit(uint64_t clean_ms)
{
    uint64_t limit = LEAST_LIMIT_MS;

    while (limit < SLOWDOWN * clean_ms + SLACK_MS)
        limit *= 2;
    return limit;
}

static json_t *start_report(const struct sweep *sweep)
{
    const struct sweep_settings *settings = &sweep->settings;
    json_t *report = OBJECT_OF(
        {MEMBER(schema), number_value(REPORT_SCHEMA)}, {MEMBER(verdict), text_value("fail")},
        {MEMBER(status), number_value(STATUS_ERROR)}, {MEMBER(reasons), json_array()},
        {MEMBER(command), shell_command(sweep->options->operands.items)},
        {MEMBER(points), number_value(0)}, {MEMBER(planned), number_value(0)},
        {MEMBER(plan), json_null()}, {MEMBER(shard), json_null()},
        {MEMBER(interrupted), json_null()},
        {MEMBER(allow_unreached), json_boolean(settings->allow_unreached)},
        {MEMBER(unreached), number_value(0)}, {MEMBER(findings), json_array()},
        {MEMBER(runs), json_array()}, {MEMBER(stale_baseline), json_array()},
        {MEMBER(errors), json_array()}, {MEMBER(warnings), json_array()});

    if (settings->shard)
        set_value(report, MEMBER(shard),
                  OBJECT_OF({MEMBER(index), number_value(settings->shard)},
                            {MEMBER(count), number_value(settings->shard_count)}));
    return report;
}

static int prepare(struct sweep *sweep, const struct scenario *scenario, struct problem *problem)
{
    const struct sweep_settings *settings = &sweep->settings;

    if (settings_read(&sweep->settings, sweep->options, problem) < 0)
        return -EINVAL;
    if (scenario->update_baseline &&
        (settings->shard_count > 1 || settings->memory_search || settings->list))
        return problem_set(problem, "--update-baseline needs a whole sweep of the fault points");
    if (scenario->setup.rule_count == MAX_RULES)
        return problem_set(problem, "a sweep needs one of the %d fault rules for itself",
                           MAX_RULES);
    if (scenario->baseline && !(sweep->baseline = verdict_baseline(scenario, problem)))
        return -EINVAL;
    sweep->baseline_path = scenario->baseline;
    sweep->updates_baseline = scenario->update_baseline;
    sweep->scenario = *scenario;
    memset(sweep->scenario.outputs, 0, sizeof sweep->scenario.outputs);
    return input_start(&sweep->input, problem);
}

static void run_clean(struct sweep *sweep, int input)
{
    struct scenario *scenario = &sweep->scenario;
    const struct sweep_settings *settings = &sweep->settings;
    struct run run = {
        .scenario = scenario, .command = sweep->options->operands.items, .input = input};
    uint64_t begun_ms = clock_ms();

    scenario->setup.lists_points = !settings->memory_search;
    scenario->setup.counts_work = settings->memory_search;
    scenario->defers_update = true;
    sweep->clean = supervisor_run(&run);
    sweep->clean_ms = clock_ms() - begun_ms;
    sweep->interrupted = run.outcome.interrupted;
    input_stop(&sweep->input);
    set_list(sweep->clean,
             MEMBER(stale_baseline)); /* a run with a fault may still match those entries */

    sweep->limit_ms = scenario->timeout_ms ? scenario->timeout_ms : derive_limit(sweep->clean_ms);
    if (!scenario->timeout_ms)
        scenario->timeout_ms =
            sweep->limit_ms * round_up(settings->jobs, settings->cores) / settings->cores;
    scenario->setup.lists_points = scenario->setup.plots = scenario->setup.traces = false;
    scenario->trace = NULL;
    if (!settings->memory_search)
        scenario->baseline = NULL;
    scenario->update_baseline = false;
}

static json_t *run_sweep(struct scenario *scenario, const struct options *options,
                         struct problem *problem)
{
    struct sweep *sweep = must_have(calloc(1, sizeof *sweep));
    json_t *report = NULL;

    sweep->options = options;
    int input = prepare(sweep, scenario, problem);
    if (input >= 0) {
        report = sweep->report = start_report(sweep);
        run_clean(sweep, input);
        sweep->sites = json_incref(get_value(sweep->clean, MEMBER(sites)));
        sweep->tasks = pools_find_tasks(sweep->sites);
        remove_member(sweep->clean, MEMBER(sites));
        set_value(report, MEMBER(clean), sweep->clean);
        json_array_extend(get_value(report, MEMBER(warnings)),
                          get_value(sweep->clean, MEMBER(warnings)));
        if (!sweep->interrupted && sweep->settings.memory_search && has_passed(sweep->clean))
            sweep_memory(sweep);
        else if (!sweep->interrupted && sweep->sites && triage_can_sweep(sweep->clean))
            (sweep->settings.list ? sweep_list_points : sweep_points)(sweep);
        remove_member(sweep->clean, MEMBER(work));
        if (sweep->interrupted)
            set_number(report, MEMBER(interrupted), (uint64_t)sweep->interrupted);
        triage_conclude(report);
        formats_write_all(report, scenario->outputs);
    }
    json_decref(sweep->sites);
    json_decref(sweep->tasks);
    json_decref(sweep->baseline);
    free(sweep);
    return report;
}

static int sweep(const struct subcommand *self, char **words)
{
    return subcommand_with_scenario(self, words, run_sweep);
}

const struct subcommand sweep_command = {
    .name = "sweep",
    .run = sweep,
    .usage = "[OPTIONS] -- COMMAND...",
    .summary = "fail each of a command's calls in turn, and check every error path",
    .details =
        "Runs COMMAND once with no fault, and then once for each fault point. Reports the\n"
        "leaks, misuse, crashes and hangs that the first run does not have.\n\n"
        "Exit status: 0 no findings; 23 findings, or a point that was not reached again;\n"
        "128 + signal if interrupted; otherwise that of the first run, as for `decoygpu run`.",
    .options = ALL_OPTIONS,
};
