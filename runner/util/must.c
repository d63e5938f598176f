#include "runner/util/must.h"

#include <stdio.h>
#include <stdlib.h>

void exit_out_of_memory(void)
{
    fputs("decoygpu: FAIL: out of memory\n", stderr);
    exit(STATUS_ERROR);
}

char *must_vformat(const char *format, va_list arguments)
{
    char *text = NULL;

    must_succeed(vasprintf(&text, format, arguments) >= 0);
    return text;
}

char *must_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    return text;
}
