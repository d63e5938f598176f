#include "common/util/textfile.h"
#include "runner/cli/commands.h"
#include "runner/read/account.h"
#include "runner/sweep/shards.h"
#include "runner/util/print.h"
#include "runner/write/formats.h"
#include "runner/write/show.h"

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
    const char *verdict = get_text(report, MEMBER(verdict));
    free(text);
    if (!report)
        problem_set(problem, "%s:%d:%d: %s", path, error.line, error.column, error.text);
    else if (!get_number(report, MEMBER(schema)) ||
             (strcmp(verdict, "pass") != 0 && strcmp(verdict, "fail") != 0))
        problem_set(problem, "%s is not a report from decoygpu's --json", path);
    else if (get_number(report, MEMBER(schema)) > REPORT_SCHEMA)
        problem_set(problem, "%s has schema %" PRIu64 ", which needs a later decoygpu", path,
                    get_number(report, MEMBER(schema)));
    else
        return report;
    json_decref(report);
    return NULL;
}

static json_t *load_all(const struct text_list *paths, struct problem *problem)
{
    json_t *reports = json_array(), *whole = NULL;
    size_t count = 0;

    for (json_t *one; count < paths->count && (one = load(paths->items[count], problem)); count++)
        json_array_append_new(reports, one);
    if (!paths->count)
        problem_set(problem, "name a file that --json wrote, or those of a sweep's shards");
    else if (count == 1 && paths->count == 1 && !shards_is_shard(json_array_get(reports, 0)))
        whole = json_incref(json_array_get(reports, 0));
    else if (count == paths->count)
        whole = shards_merge(reports, paths->items, problem);
    json_decref(reports);
    return whole;
}

static int show(json_t *report, const struct options *options)
{
    char *outputs[FORMAT_COUNT];

    for (enum format format = 0; format < FORMAT_COUNT; format++)
        outputs[format] = (char *)options_get(options, FORMAT_OPTION(format));
    if (!json_is_array(get_value(report, MEMBER(errors))))
        set_list(report, MEMBER(errors));
    int status = formats_write_all(report, outputs) & 0xff;
    show_report(report);
    return has_passed(report) ? STATUS_PASS : status ? status : STATUS_FINDINGS;
}

static int report(const struct subcommand *self, char **words)
{
    struct options options = {0};
    struct problem problem;
    int status;

    if (!subcommand_parse(self, words, &options, &status))
        return status;
    json_t *stored = load_all(&options.operands, &problem);
    status = stored ? show(stored, &options) : print_failure(problem.text);
    json_decref(stored);
    options_clear(&options);
    return status;
}

const struct subcommand report_command = {
    .name = "report",
    .run = report,
    .usage = "[OPTIONS] FILE...",
    .summary = "show or convert a saved report, or merge a sweep's shards",
    .details =
        "Prints the report that --json wrote to FILE, and exits with the status of that run.\n"
        "Several files must be the shards of one sweep; a missing shard is an error.",
    .options = OPTION_BIT(FORMAT_OPTION(FORMAT_COUNT)) - OPTION_BIT(FORMAT_OPTION(0)),
};
