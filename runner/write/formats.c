#include "runner/write/formats.h"

#include "runner/util/output.h"
#include "runner/write/html.h"
#include "runner/write/junit.h"

#include <errno.h>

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
    if (format == FORMAT_JSON)
        return output_write_json(path, report, problem);
    return output_write(path, format == FORMAT_HTML ? html_write : junit_write, report, problem);
}
