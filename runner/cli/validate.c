#include "common/scenario/scenario.h"
#include "runner/cli/commands.h"
#include "runner/cli/scenario_files.h"
#include "runner/run/supervisor.h"
#include "runner/util/print.h"

static bool is_valid(const char *path, const struct options *options, struct problem *problem)
{
    if (profile_is_file(path))
        return profile_load(&(struct device_spec){0}, path, problem) == 0;
    struct scenario *scenario = scenario_load(path, options, problem);
    bool valid = scenario && supervisor_check(scenario, problem) == 0;
    scenario_free(scenario);
    return valid;
}

static int validate_files(const struct text_list *files, const struct options *options)
{
    struct problem problem;
    size_t bad = 0;

    for (size_t i = 0; i < files->count; i++) {
        if (is_valid(files->items[i], options, &problem))
            continue;
        print("%s\n", problem.text);
        bad++;
    }
    print_verdict(!bad);
    print(": %zu valid, %zu invalid\n", files->count - bad, bad);
    return bad ? STATUS_ERROR : STATUS_PASS;
}

static int validate(const struct subcommand *self, char **words)
{
    struct options options = {0};
    struct text_list files = {0};
    struct problem problem;
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    status = scenario_files_gather(&files, &options.operands, &problem) < 0
                 ? print_failure(problem.text)
                 : validate_files(&files, &options);
    text_list_clear(&files);
    options_clear(&options);
    return status;
}

const struct subcommand validate_command = {
    .name = "validate",
    .run = validate,
    .usage = "[OPTIONS] SCENARIO|FOLDER...",
    .summary = "check scenarios and profiles without running anything",
    .details = "Reads each file, with the profiles, suppressions and baseline that it names.\n"
               "Exit status: 0 if all are valid, otherwise 125.",
    .options = RUN_OPTIONS & ~OPTION_BIT(OPTION_SCENARIO),
};
