#include "runner/cli/commands.h"
#include "runner/run/supervisor.h"
#include "runner/util/print.h"
#include "runner/write/show.h"

#include <stdlib.h>

static void warn_of_ignored(const char *variable)
{
    const char *value = getenv(variable);

    if (value && *value)
        print("decoygpu: warning: %s is for programs that run without `decoygpu run`, and is "
              "ignored\n",
              variable);
}

static int check(const struct scenario *scenario, const struct options *options,
                 struct problem *problem)
{
    if (!options->operands.count)
        return problem_set(problem, "no command given; %s",
                           scenario->command.count ? "`decoygpu test` runs a scenario's own"
                                                   : "put it after the options and \"--\"");
    return supervisor_check(scenario, problem);
}

int subcommand_with_scenario(const struct subcommand *self, char **words, scenario_runner *runner)
{
    struct options options = {0};
    struct problem problem;
    json_t *report = NULL;
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    struct scenario *scenario =
        scenario_load(options_get(&options, OPTION_SCENARIO), &options, &problem);
    if (scenario && check(scenario, &options, &problem) == 0) {
        warn_of_ignored(SCENARIO_VARIABLE);
        warn_of_ignored(OPTIONS_VARIABLE);
        report = runner(scenario, &options, &problem);
    }
    status = report ? (int)get_number(report, MEMBER(status)) : print_failure(problem.text);
    if (report)
        show_report(report);
    json_decref(report);
    scenario_free(scenario);
    options_clear(&options);
    return status;
}

static json_t *run_once(struct scenario *scenario, const struct options *options,
                        struct problem *problem)
{
    (void)problem;
    return supervisor_run(&(struct run){.scenario = scenario, .command = options->operands.items});
}

static int run(const struct subcommand *self, char **words)
{
    return subcommand_with_scenario(self, words, run_once);
}

const struct subcommand run_command = {
    .name = "run",
    .run = run,
    .usage = "[OPTIONS] -- COMMAND...",
    .summary = "run a command, and judge it and all that it starts",
    .details = "Runs COMMAND on the mock driver, and reports to the standard error.\n\n"
               "Exit status: 0 all as expected; 23 findings; 124 timeout; 125 a bad option or\n"
               "scenario, no process reached the driver, or a fault of decoygpu's own; 126, 127\n"
               "COMMAND not executable, not found; otherwise COMMAND's own, or 128 + its signal.",
    .options = RUN_OPTIONS,
};
