#include "runner/write/junit.h"

#include "runner/util/markup.h"
#include "runner/util/print.h"
#include "runner/write/finding_text.h"
#include "runner/write/render_sweep.h"
#include "runner/write/report_text.h"

#include <inttypes.h>
#include <stdlib.h>

enum result { PASSED, FAILED, BROKEN, SKIPPED, RESULT_COUNT };

struct suite {
    FILE *cases;
    const char *name;
    size_t total, counts[RESULT_COUNT];
    json_t *runs; /* a sweep's points */
    uint64_t total_ms;
};

/* 0 for a saved report, which has no times. */
static uint64_t elapsed_ms(const json_t *run)
{
    return get_number(run, MEMBER(elapsed_ms));
}

static void put_case(struct suite *suite, const char *name, uint64_t ms, enum result result,
                     const char *message, const char *text)
{
    static const char *const tags[RESULT_COUNT] = {NULL, "failure", "error", "skipped"};

    suite->total++;
    suite->total_ms += ms;
    suite->counts[result]++;
    fprintf(suite->cases, "    <testcase classname=\"%s\"", suite->name);
    markup_wrap(suite->cases, " name=\"", name, "\"");
    fprintf(suite->cases, " time=\"%.3f\"%s>\n", (double)ms / 1000, result == PASSED ? "/" : "");
    if (result == PASSED)
        return;
    fprintf(suite->cases, "      <%s", tags[result]);
    markup_wrap(suite->cases, " message=\"", message, "\">");
    markup_put(suite->cases, text);
    fprintf(suite->cases, "</%s>\n    </testcase>\n", tags[result]);
}

static void put_run(struct suite *suite, const char *name, json_t *report)
{
    char *summary = report_text_summary(report), *details = report_text_details(report);
    bool is_broken = get_number(report, MEMBER(status)) == STATUS_ERROR;

    put_case(suite, name, elapsed_ms(report),
             has_passed(report) ? PASSED
             : is_broken        ? BROKEN
                                : FAILED,
             summary, details);
    free(summary);
    free(details);
}

static void put_finding(const struct finding_text *finding, void *context)
{
    struct suite *suite = context;
    json_t *point = json_array_get(get_value(finding->entry, MEMBER(points)), 0);
    char *name =
        must_format("point %lld: %s when %s fails (finding %zu)", json_integer_value(point),
                    get_text(finding->entry, MEMBER(type)), get_text(finding->entry, MEMBER(call)),
                    (size_t)get_number(finding->entry, MEMBER(id)));
    uint64_t ms = 0;

    FOR_EACH_JSON (run, suite->runs)
        if (json_equal(get_value(run, MEMBER(point)), point))
            ms = elapsed_ms(run);
    put_case(suite, name, ms, FAILED, finding->title, finding->text);
    free(name);
}

/* A point that failed gets no test case: its findings have one each, so that one bug is one
 * failure. */
static void put_point(struct suite *suite, json_t *report, json_t *run)
{
    char *place = print_to_text(render_sweep_point, report, run);
    char *name = must_format("point %" PRIu64 ": %s", get_number(run, MEMBER(point)), place);

    if (has_text(run, MEMBER(outcome), "passed"))
        put_case(suite, name, elapsed_ms(run), PASSED, "", "");
    else if (has_text(run, MEMBER(outcome), "not_reached"))
        put_case(suite, name, elapsed_ms(run),
                 get_flag(report, MEMBER(allow_unreached)) ? SKIPPED : FAILED,
                 "the point was not reached again", "");
    free(name);
    free(place);
}

static void put_sweep(struct suite *suite, json_t *report)
{
    put_run(suite, "with no fault", get_value(report, MEMBER(clean)));
    suite->runs = get_value(report, MEMBER(runs));
    finding_text_visit(report, put_finding, suite);
    FOR_EACH_JSON (run, get_value(report, MEMBER(runs)))
        put_point(suite, report, run);
    if (get_value(report, MEMBER(memory_search)))
        put_run(suite, "memory search", report);
    else if (!has_passed(report) && has_passed(get_value(report, MEMBER(clean))) &&
             get_number(report, MEMBER(status)) != STATUS_FINDINGS)
        put_run(suite, "the whole sweep", report);
}

static void put_cases(struct suite *suite, json_t *report)
{
    if (get_value(report, MEMBER(clean))) {
        suite->name = "decoygpu.sweep";
        put_sweep(suite, report);
    } else if (!get_value(report, MEMBER(scenarios))) {
        const char *command =
            get_text(json_array_get(get_value(report, MEMBER(processes)), 0), MEMBER(command));
        suite->name = "decoygpu.run";
        put_run(suite, *command ? command : "the command", report);
    }
    FOR_EACH_JSON (entry, get_value(report, MEMBER(scenarios))) {
        if (get_value(entry, MEMBER(report)))
            put_run(suite, get_text(entry, MEMBER(scenario)), get_value(entry, MEMBER(report)));
        else
            put_case(suite, get_text(entry, MEMBER(scenario)), 0, SKIPPED,
                     get_text(entry, MEMBER(skipped)), "");
    }
    if (!has_passed(report) && !suite->counts[FAILED] && !suite->counts[BROKEN])
        put_case(suite, "all of it", 0, BROKEN, "not everything could be run", "");
}

bool junit_write(FILE *file, void *report)
{
    char *cases = NULL;
    size_t size;
    struct suite suite = {.cases = must_have(open_memstream(&cases, &size)),
                          .name = "decoygpu.test"};

    put_cases(&suite, report);
    must_succeed(fclose(suite.cases) == 0);
    char *totals =
        must_format("tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"", suite.total,
                    suite.counts[FAILED], suite.counts[BROKEN], (double)suite.total_ms / 1000);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"decoygpu\" %s>\n"
            "  <testsuite name=\"%s\" %s skipped=\"%zu\">\n%s  </testsuite>\n</testsuites>\n",
            totals, suite.name, totals, suite.counts[SKIPPED], cases);
    free(totals);
    free(cases);
    return true;
}
