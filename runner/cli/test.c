#include "runner/cli/commands.h"
#include "runner/cli/scenario_files.h"
#include "runner/read/account.h"
#include "runner/run/supervisor.h"
#include "runner/util/print.h"
#include "runner/write/formats.h"
#include "runner/write/show.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct suite {
    struct options options;
    struct text_list files;
    char *outputs[FORMAT_COUNT]; /* the whole suite's, not each scenario's */
    struct scenario **scenarios;
};

static bool is_named(const struct suite *suite, const char *path)
{
    for (size_t i = 0; i < suite->options.operands.count; i++)
        if (strcmp(suite->options.operands.items[i], path) == 0)
            return true;
    return false;
}

/* Loads them all first, so that a bad one stops the suite before anything has run. */
static int load_scenarios(struct suite *suite, struct problem *problem)
{
    size_t runnable = 0;

    suite->scenarios = must_have(calloc(suite->files.count, sizeof(struct scenario *)));
    for (size_t i = 0; i < suite->files.count; i++) {
        const char *path = suite->files.items[i];
        suite->scenarios[i] = scenario_load(path, &suite->options, problem);
        if (!suite->scenarios[i] || supervisor_check(suite->scenarios[i], problem) < 0)
            return -EINVAL;
        if (!suite->scenarios[i]->command.count && is_named(suite, path))
            return problem_set(problem, "%s has no \"command\"; add one, or use `decoygpu run -s`",
                               path);
        suite->scenarios[i]->setup.plots |= suite->outputs[FORMAT_HTML] != NULL;
        runnable += suite->scenarios[i]->command.count > 0;
    }
    if (runnable > 1 && options_get(&suite->options, OPTION_BASELINE) &&
        suite->scenarios[0]->update_baseline)
        return problem_set(problem, "each scenario would overwrite the one --baseline; give each "
                                    "its own \"baseline\" key");
    return runnable ? 0 : problem_set(problem, "none of the scenarios has a \"command\"");
}

static bool is_on_path(const char *program)
{
    bool found = false;

    for (const char *place = getenv("PATH"); place && !found;
         place = strchr(place, ':'), place += place != NULL) {
        char *path = must_format("%.*s/%s", (int)strcspn(place, ":"), place, program);
        found = access(path, X_OK) == 0;
        free(path);
    }
    return found;
}

/* NULL if it is to run; otherwise to be freed. */
static char *reason_to_skip(const struct scenario *scenario)
{
    for (size_t i = 0; i < scenario->required.count; i++)
        if (!is_on_path(scenario->required.items[i]))
            return must_format("it requires %s", scenario->required.items[i]);
    return scenario->command.count ? NULL : must_format("it has no command");
}

/* Returns whether to go on. */
static bool run_one(json_t *total, const char *path, const struct scenario *scenario)
{
    json_t *entry = append_object(get_value(total, MEMBER(scenarios)));
    char *folder = must_format("%.*s.", (int)(text_file_name(path) - path), path);
    struct run run = {
        .scenario = scenario, .command = scenario->command.items, .working_folder = folder};

    char *reason = reason_to_skip(scenario);

    set_text(entry, MEMBER(scenario), path);
    if (!reason) {
        json_t *report = supervisor_run(&run);
        set_value(entry, MEMBER(report), report);
        add_number(total, get_number(report, MEMBER(status)) ? MEMBER(failed) : MEMBER(passed), 1);
        if (!get_number(total, MEMBER(status)))
            set_number(total, MEMBER(status), get_number(report, MEMBER(status)));
    } else {
        set_text(entry, MEMBER(skipped), reason);
        add_number(total, MEMBER(skipped), 1);
    }
    show_scenario(entry);
    free(folder);
    free(reason);
    return !run.outcome.interrupted;
}

static int run_all(const struct suite *suite)
{
    json_t *total = OBJECT_OF({MEMBER(schema), number_value(REPORT_SCHEMA)},
                              {MEMBER(verdict), text_value("fail")},
                              {MEMBER(status), number_value(0)}, {MEMBER(passed), number_value(0)},
                              {MEMBER(failed), number_value(0)}, {MEMBER(skipped), number_value(0)},
                              {MEMBER(scenarios), json_array()}, {MEMBER(errors), json_array()});
    size_t done = 0;

    for (bool go_on = true; go_on && done < suite->files.count; done++)
        go_on = run_one(total, suite->files.items[done], suite->scenarios[done]);
    add_number(total, MEMBER(skipped), suite->files.count - done);
    if ((done < suite->files.count || !get_number(total, MEMBER(passed))) &&
        !get_number(total, MEMBER(status)))
        set_number(total, MEMBER(status), STATUS_ERROR);
    set_text(total, MEMBER(verdict), get_number(total, MEMBER(status)) ? "fail" : "pass");
    int status = formats_write_all(total, suite->outputs);
    show_ending(total);
    json_decref(total);
    return status;
}

static int test(const struct subcommand *self, char **words)
{
    struct suite suite = {0};
    struct problem problem;
    int status;

    if (!subcommand_parse(self, words, &suite.options, &status))
        return status;
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        const char *path = options_get(&suite.options, FORMAT_OPTION(format));
        suite.outputs[format] = path ? must_format("%s", path) : NULL;
        text_list_clear(&suite.options.values[FORMAT_OPTION(format)]);
    }
    if (formats_check(suite.outputs, &problem) < 0 ||
        scenario_files_gather(&suite.files, &suite.options.operands, &problem) < 0 ||
        load_scenarios(&suite, &problem) < 0)
        status = print_failure(problem.text);
    else
        status = run_all(&suite);
    for (size_t i = 0; suite.scenarios && i < suite.files.count; i++)
        scenario_free(suite.scenarios[i]);
    free(suite.scenarios);
    text_list_clear(&suite.files);
    for (enum format format = 0; format < FORMAT_COUNT; format++)
        free(suite.outputs[format]);
    options_clear(&suite.options);
    return status;
}

const struct subcommand test_command = {
    .name = "test",
    .run = test,
    .usage = "[OPTIONS] SCENARIO|FOLDER...",
    .summary = "run each scenario's own command",
    .details =
        "Runs each scenario's command in the scenario's folder, and shows the report of each\n"
        "that fails. Folders are searched for *.yaml and *.yml.\n"
        "Exit status: 0, or that of the first scenario that fails, as for `decoygpu run`.",
    .options = RUN_OPTIONS & ~OPTION_BIT(OPTION_SCENARIO),
};
