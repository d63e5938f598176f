#include "core/standalone.h"

#include "core/helper.h"
#include "core/ledger.h"
#include "core/scenario.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* As they were at the start, since the program may change all three. */
static char *folder, *scenario_path, *option_line;

static char *keep_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return strdup(value ? value : "");
}

int standalone_load(struct setup *setup, struct problem *problem)
{
    struct options options = {0};
    struct scenario *scenario = NULL;

    folder = getcwd(NULL, 0);
    scenario_path = keep_variable(SCENARIO_VARIABLE);
    option_line = keep_variable(OPTIONS_VARIABLE);
    if (!scenario_path || !option_line)
        return problem_no_memory(problem);
    if (options_parse_variables(&options, scenario_path, option_line, problem) == 0)
        scenario = scenario_load(options_get(&options, OPTION_SCENARIO), &options, problem);
    options_clear(&options);
    if (!scenario)
        return -EINVAL;
    *setup = scenario->setup;
    scenario_free(scenario);
    return 0;
}

/* Every OpenCL program on the machine lists a registered driver; few of them choose it. */
static bool was_used(const struct ledger_header *ledger)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (ledger->totals.of[kind][COUNT_CREATED])
            return true;
    return *ledger->trouble || ledger_next(0, ENTRY_INCIDENT);
}

int standalone_judge(const struct ledger_header *ledger, int exit_code)
{
    char code[16];

    if (!was_used(ledger)) {
        if (*scenario_path || *option_line)
            helper_say(
                "warning: %s is set, but %s never used a decoygpu device, so nothing was checked",
                *scenario_path ? SCENARIO_VARIABLE : OPTIONS_VARIABLE,
                program_invocation_short_name);
        return STATUS_PASS;
    }
    snprintf(code, sizeof code, "%d", exit_code);
    const char *arguments[] = {
        "judge-ledger", folder ? folder : ".", scenario_path, option_line, code, NULL};
    int copy = memfd_create("decoygpu-ledger", MFD_CLOEXEC);
    int verdict = copy < 0 ? -errno : ledger_copy_to(copy);
    if (verdict == 0)
        verdict = helper_ask(arguments, copy);
    if (copy >= 0)
        close(copy);
    if (verdict >= 0)
        return verdict;
    helper_say("FAIL: cannot run %s to judge this program: %s", helper_path(), strerror(-verdict));
    return STATUS_ERROR;
}
