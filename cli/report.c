#include "cli/commands.h"
#include "core/textfile.h"
#include "report/account.h"
#include "report/print.h"
#include "report/render.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static json_t *load(const char *path, struct problem *problem)
{
    char *text = textfile_read(path, SIZE_MAX / 4, problem);
    json_error_t error;

    if (!text)
        return NULL;
    json_t *report = json_loads(text, 0, &error);
    const char *verdict = get_text(report, "verdict");
    free(text);
    if (!report)
        problem_set(problem, "%s:%d:%d: %s", path, error.line, error.column, error.text);
    else if (!get_number(report, "schema") ||
             (strcmp(verdict, "pass") != 0 && strcmp(verdict, "fail") != 0))
        problem_set(problem, "%s is not a report from decoygpu's --json", path);
    else if (get_number(report, "schema") > REPORT_SCHEMA)
        problem_set(problem, "%s has schema %" PRIu64 ", which needs a later decoygpu", path,
                    get_number(report, "schema"));
    else
        return report;
    json_decref(report);
    return NULL;
}

static int show(json_t *report)
{
    json_t *scenarios = json_object_get(report, "scenarios");
    int status = (int)(get_number(report, "status") & 0xff);

    FOR_EACH_JSON (entry, scenarios)
        render_scenario(entry);
    if (scenarios)
        render_scenario_total(report);
    else
        render_report(report);
    if (strcmp(get_text(report, "verdict"), "pass") == 0)
        return STATUS_PASS;
    return status ? status : STATUS_FINDINGS;
}

static int report(const struct subcommand *self, char **words)
{
    struct options options = {0};
    struct problem problem;
    json_t *stored = NULL;
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    if (options.operands.count == 1)
        stored = load(options.operands.items[0], &problem);
    else
        problem_set(&problem, "name one file that --json wrote");
    status = stored ? show(stored) : print_failure(problem.text);
    json_decref(stored);
    options_clear(&options);
    return status;
}

const struct subcommand report_command = {
    .name = "report",
    .run = report,
    .usage = "FILE",
    .summary = "show a saved JSON report as text",
    .details =
        "Prints the report that --json wrote to FILE, and exits with the status of that run.",
};
