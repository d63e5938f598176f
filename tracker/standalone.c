#include "tracker/standalone.h"

#include "common/scenario/scenario.h"
#include "tracker/helper.h"
#include "tracker/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* As they were at the start, since the program may change them. */
static char *scenario_path, *option_line;

static char *keep_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return strdup(value ? value : "");
}

int standalone_load(struct problem *problem)
{
    struct options options = {0};
    struct scenario *scenario = NULL;

    scenario_path = keep_variable(SCENARIO_VARIABLE);
    option_line = keep_variable(OPTIONS_VARIABLE);
    if (!scenario_path || !option_line)
        return problem_no_memory(problem);
    if (options_parse_variables(&options, scenario_path, option_line, problem) == 0)
        scenario = scenario_load(options_get(&options, OPTION_SCENARIO), &options, problem);
    options_clear(&options);
    if (!scenario)
        return -EINVAL;
    if (scenario->setup.host_leaks || scenario->setup.vendor_count > 1) {
        scenario_free(scenario);
        return problem_set(problem, "--host-leaks, and more than one driver, need `decoygpu run`");
    }
    process.setup = scenario->setup;
    process.suppressions = scenario->suppressions;
    scenario->suppressions = (struct text_list){0};
    scenario_free(scenario);
    return 0;
}

/* Every OpenCL program on the machine lists a registered driver; few of them choose it. */
static bool was_used(const struct ledger_header *ledger)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (ledger->totals.of[kind][COUNT_CREATED])
            return true;
    return *ledger->internal_error || process.setup.traces || ledger_next(0, ENTRY_INCIDENT);
}

/* Saves a test that runs in a process of its own the time that the command takes. */
static bool is_plainly_clean(const struct ledger_header *ledger)
{
    for (cell_id id = 0; (id = ledger_next(id, ENTRY_INCIDENT));)
        if (((const struct incident_entry *)ledger_at(id))->identity.type < INCIDENT_FAULT)
            return false;
    return !*scenario_path && !*option_line && !*ledger->internal_error &&
           !ledger_next(0, ENTRY_OBJECT);
}

int standalone_judge(int exit_code)
{
    char code[16];

    if (process.is_test && is_plainly_clean(process.ledger))
        return STATUS_PASS;
    if (!was_used(process.ledger)) {
        if (*scenario_path || *option_line)
            helper_say(
                "warning: %s is set, but %s never used a decoygpu device, so nothing was checked",
                *scenario_path ? SCENARIO_VARIABLE : OPTIONS_VARIABLE,
                program_invocation_short_name);
        return STATUS_PASS;
    }
    snprintf(code, sizeof code, "%d", exit_code);
    const char *arguments[] = {"judge-ledger",
                               process.start_folder ? process.start_folder : ".",
                               scenario_path,
                               option_line,
                               code,
                               process.is_test ? "quiet" : "",
                               NULL};
    long verdict = helper_ask(arguments, true, NULL);
    if (verdict >= 0)
        return (int)verdict;
    helper_say("FAIL: cannot run %s to judge this program: %s", helper_path(),
               strerror((int)-verdict));
    return STATUS_ERROR;
}
