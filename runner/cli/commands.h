/* The subcommands. Each is given the words after its name, and returns the exit status. */
#pragma once

#include "common/scenario/scenario.h"
#include "runner/util/json.h"

struct subcommand {
    const char *name;
    int (*run)(const struct subcommand *self, char **words);
    const char *usage, *summary; /* no summary for those that only our libraries call */
    const char *details;
    uint64_t options; /* a bit for each enum option that it takes */
};

#define OPTION_BIT(option) (UINT64_C(1) << (option))
#define RUN_OPTIONS (OPTION_BIT(FIRST_SWEEP_OPTION) - 1)
#define ALL_OPTIONS (OPTION_BIT(OPTION_COUNT) - 1)

extern const struct subcommand run_command, sweep_command, test_command, validate_command,
    report_command, env_command, profiles_command, doctor_command, judge_ledger_command,
    describe_ledger_command, match_frames_command;

/* True if the subcommand is to go on; otherwise the help or an error has been printed, and `status`
 * is set. */
bool subcommand_parse(const struct subcommand *self, char **words, struct options *options,
                      int *status);

/* Returns the finished report, or NULL. */
typedef json_t *scenario_runner(struct scenario *scenario, const struct options *options,
                                struct problem *problem);

/* The body of `run` and `sweep`: loads the scenario, calls `runner`, and shows its report. */
int subcommand_with_scenario(const struct subcommand *self, char **words, scenario_runner *runner);
