#include "runner/write/formats.h"

#include "runner/judge/verdict.h"
#include "runner/read/account.h"
#include "runner/util/output.h"
#include "runner/write/html.h"
#include "runner/write/junit.h"

#include <errno.h>

/* A shallow copy of a report, or of a scenario or a point in one. Times differ from run to run, and
 * the JSON must not. */
static json_t *without_times(json_t *value)
{
    static const struct member parts[] = {MEMBER(scenarios), MEMBER(report), MEMBER(clean),
                                          MEMBER(runs)};
    json_t *copy = json_copy(value);

    FOR_EACH_JSON (item, value)
        json_array_set_new(copy, item_index, without_times(item));
    remove_member(copy, MEMBER(elapsed_ms));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (get_value(value, parts[i]))
            set_value(copy, parts[i], without_times(get_value(value, parts[i])));
    return copy;
}

static bool write_json(FILE *file, void *report)
{
    json_t *timeless = without_times(report);
    int result = json_dumpf(timeless, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));

    json_decref(timeless);
    return result == 0 && fputc('\n', file) != EOF;
}

static output_writer *const writers[] = {
    [FORMAT_JSON] = write_json,
    [FORMAT_JUNIT] = junit_write,
    [FORMAT_HTML] = html_write,
};

_Static_assert(COUNT_OF(writers) == FORMAT_COUNT, "each format has a writer");
_Static_assert(FORMAT_OPTION(FORMAT_COUNT) == OPTION_TRACE, "each format has an option");

int formats_check(char *const *outputs, struct problem *problem)
{
    for (enum format format = 0; format < FORMAT_COUNT; format++) {
        if (output_check(outputs[format], problem) < 0)
            return -EINVAL;
        for (enum format other = 0; outputs[format] && other < format; other++)
            if (outputs[other] && strcmp(outputs[other], outputs[format]) == 0)
                return problem_set(problem, "%s and %s name the same file",
                                   option_table[FORMAT_OPTION(other)].name,
                                   option_table[FORMAT_OPTION(format)].name);
    }
    return 0;
}

int formats_write(enum format format, const char *path, json_t *report, struct problem *problem)
{
    return output_write(path, writers[format], report, problem);
}

int formats_write_all(json_t *report, char *const *outputs)
{
    struct problem problem;

    /* The JSON is last, so that it tells of a failure to write the others. */
    for (enum format format = FORMAT_COUNT; format--;) {
        if (!outputs[format] || formats_write(format, outputs[format], report, &problem) == 0)
            continue;
        bool had_errors = size_of(report, MEMBER(errors));
        account_add_error(report, problem.text);
        if (!had_errors)
            verdict_conclude(report, STATUS_ERROR);
    }
    return (int)get_number(report, MEMBER(status));
}
