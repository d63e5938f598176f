/* A hidden subcommand. A program that was not started by `decoygpu run` runs it at exit, from the
 * driver, to have its ledger judged. */
#include "common/util/clock.h"
#include "runner/cli/commands.h"
#include "runner/judge/verdict.h"
#include "runner/read/account.h"
#include "runner/read/trace.h"
#include "runner/util/print.h"
#include "runner/write/formats.h"
#include "runner/write/show.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FOLDER, SCENARIO, OPTION_LINE, EXIT_STATUS, QUIET, WORD_COUNT };

static int judge(const struct scenario *scenario, int exit_code, bool quiet)
{
    json_t *report = account_start(&scenario->setup);
    struct problem problem;
    struct reader reader;

    if (reader_open(&reader, STDIN_FILENO, &problem) == 0) {
        account_add_suppressions(report, &scenario->suppressions);
        account_add(report, &reader, 1, &scenario->setup);
        set_number(report, MEMBER(elapsed_ms), (clock_ns() - reader.header->begun_ns) / 1000000);
        trace_write(report, scenario->trace, &reader, 1);
        reader_close(&reader);
    } else {
        account_add_error(report, problem.text);
    }
    verdict_reach(report, scenario, "", (struct outcome){.code = exit_code});
    int status = formats_write_all(report, scenario->outputs);
    if (status || !quiet)
        show_report(report);
    json_decref(report);
    return status;
}

static struct scenario *load(char **words, struct problem *problem)
{
    struct options options = {0};
    struct scenario *scenario = NULL;

    if (chdir(words[FOLDER]) < 0 && (*words[SCENARIO] || *words[OPTION_LINE]))
        problem_set(problem, "cannot return to %s: %s", words[FOLDER], strerror(errno));
    else if (options_parse_variables(&options, words[SCENARIO], words[OPTION_LINE], problem) == 0)
        scenario = scenario_load(options_get(&options, OPTION_SCENARIO), &options, problem);
    options_clear(&options);
    return scenario;
}

/* Reads the ledger from the standard input, and prints the exit status for the program. */
static int judge_ledger(const struct subcommand *self, char **words)
{
    struct problem problem;

    (void)self;
    for (size_t i = 0; i < WORD_COUNT; i++)
        if (!words[i])
            return print_failure("judge-ledger is for decoygpu's own libraries");
    /* The driver reads the status from the standard output, so even "--json -" must not go there.
     */
    int answer = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    struct scenario *scenario = load(words, &problem);
    int status = scenario
                     ? judge(scenario, (int)strtol(words[EXIT_STATUS], NULL, 10), *words[QUIET])
                     : print_failure(problem.text);
    scenario_free(scenario);
    fflush(stderr);
    return dprintf(answer, "%d\n", status) > 0 ? STATUS_PASS : STATUS_ERROR;
}

const struct subcommand judge_ledger_command = {.name = "judge-ledger", .run = judge_ledger};
