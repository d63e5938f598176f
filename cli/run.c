#include "cli/commands.h"
#include "cli/trial.h"
#include "report/print.h"
#include "report/render.h"
#include "report/verdict.h"

#include <stdlib.h>

static void warn_of_ignored(const char *variable)
{
    const char *value = getenv(variable);

    if (value && *value)
        print("decoygpu: warning: %s is for programs that run without `decoygpu run`, and is "
              "ignored\n",
              variable);
}

static int run_scenario(const struct scenario *scenario, const struct options *options)
{
    char **command = options->operands.count ? options->operands.items : NULL;
    struct problem problem;

    if (!command)
        return print_failure(scenario->command.count
                                 ? "no command given; `decoygpu test` runs a scenario's own"
                                 : "no command given; usage: decoygpu run [OPTIONS] -- COMMAND...");
    if (verdict_prepare(scenario, &problem) < 0)
        return print_failure(problem.text);
    warn_of_ignored(SCENARIO_VARIABLE);
    warn_of_ignored(OPTIONS_VARIABLE);
    json_t *report = trial_run(&(struct trial){.scenario = scenario, .command = command});
    int status = (int)get_number(report, "status");
    render_report(report);
    json_decref(report);
    return status;
}

static int run(const struct subcommand *self, char **words)
{
    struct options options = {0};
    struct problem problem;
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    struct scenario *scenario =
        scenario_load(options_get(&options, OPTION_SCENARIO), &options, &problem);
    status = scenario ? run_scenario(scenario, &options) : print_failure(problem.text);
    scenario_free(scenario);
    options_clear(&options);
    return status;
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
    .options = ALL_OPTIONS,
};
