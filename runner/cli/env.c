#include "common/util/names.h"
#include "runner/cli/commands.h"
#include "runner/run/folder.h"
#include "runner/run/installation.h"
#include "runner/util/print.h"

#include <stdlib.h>

static const struct {
    const char *name, *start, *before, *after, *end;
} formats[] = {
    {"names", "", "", "\n", ""},
    {"tox", "pass_env =\n", "    ", "\n", ""},
    {"bazel", "--strategy=TestRunner=local --nocache_test_results", " --test_env=", "", "\n"},
    {.name = "library"},
};

static int show_library(void)
{
    struct problem problem;
    char *path = installation_find(PLACE_LIBRARIES, MAIN_LIBRARY, &problem);

    if (!path)
        return print_failure(problem.text);
    puts(path);
    free(path);
    return STATUS_PASS;
}

static int env(const struct subcommand *self, char **words)
{
    struct options options = {0};
    struct problem problem;
    int format = 0, status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    if (options.operands.count > 1)
        format = problem_set(&problem, "name one format");
    else if (options.operands.count)
        format = names_choose(NAMES(formats), "format", options.operands.items[0], &problem);
    options_clear(&options);
    if (format < 0)
        return print_failure(problem.text);
    if (!formats[format].start)
        return show_library();
    fputs(formats[format].start, stdout);
    for (const char *const *name = folder_variables; *name; name++)
        printf("%s%s%s", formats[format].before, *name, formats[format].after);
    fputs(formats[format].end, stdout);
    return STATUS_PASS;
}

const struct subcommand env_command = {
    .name = "env",
    .run = env,
    .usage = "[names|tox|bazel|library]",
    .summary = "name the variables that a test tool must pass on",
    .details = "A process that loses these variables does not reach the mock driver. Prints their\n"
               "names one to a line, as a tox setting, or as flags for `bazel test`.\n"
               "`library` prints the path of the library that has the test API.",
};
