#include "tracker/message.h"

#include "tracker/interruptions.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void message_print(const char *format, ...)
{
    DEFER_INTERRUPTIONS();
    char text[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "decoygpu: %s\n", text);
}
