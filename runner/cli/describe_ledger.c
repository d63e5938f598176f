/* A hidden subcommand. The test API runs it when an assertion fails, to get the text of the
 * ledger's entries that the assertion selected. */
#include "runner/cli/commands.h"
#include "runner/judge/findings.h"
#include "runner/judge/suppressions.h"
#include "runner/read/account.h"
#include "runner/util/print.h"
#include "runner/write/render.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static void count_finding(json_t *finding, const char *type, void *total)
{
    (void)type;
    *(uint64_t *)total += get_number(finding, MEMBER(count));
}

/* Reads the ledger from the standard input. Prints the number of findings, and then their text. */
static int describe_ledger(const struct subcommand *self, char **words)
{
    static const struct setup no_setup;
    json_t *report = account_start(&no_setup);
    struct problem problem;
    struct reader reader;
    uint64_t total = 0;

    (void)self, (void)words;
    if (reader_open(&reader, STDIN_FILENO, &problem) < 0) {
        json_decref(report);
        return print_failure(problem.text);
    }
    reader.only_selected = true;
    account_add(report, &reader, 1, &no_setup);
    reader_close(&reader);
    suppressions_apply(report, &(struct text_list){0});
    findings_visit(report, count_finding, &total);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    print("%" PRIu64 "\n", total);
    render_assertion(report);
    json_decref(report);
    return STATUS_PASS;
}

const struct subcommand describe_ledger_command = {.name = "describe-ledger",
                                                   .run = describe_ledger};
