#include "common/util/problem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int problem_set(struct problem *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return -EINVAL;
}

int problem_prefix(struct problem *problem, const char *format, ...)
{
    struct problem cause = *problem;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text, sizeof problem->text, format, arguments);
    va_end(arguments);
    return problem_append(problem, "%s", cause.text);
}

int problem_append(struct problem *problem, const char *format, ...)
{
    size_t used = strlen(problem->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->text + used, sizeof problem->text - used, format, arguments);
    va_end(arguments);
    return -EINVAL;
}

int problem_no_memory(struct problem *problem)
{
    return problem_set(problem, "out of memory");
}
