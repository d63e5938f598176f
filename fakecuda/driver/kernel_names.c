#include "fakecuda/driver/kernel_names.h"

#include "tracker/process.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* "space::name" of a C++ symbol, without its template arguments and parameters. Returns "name". */
static const char *qualify(const char *symbol, char *text, size_t size)
{
    const char *last = text;
    bool is_nested = text_starts_with(symbol, "_ZN");
    size_t used = 0;

    *text = '\0';
    symbol += text_starts_with(symbol, "_Z") ? 2 + (size_t)is_nested : strlen(symbol);
    for (char *name; (!used || is_nested) && used + 2 < size;) {
        size_t length = strtoul(symbol + (*symbol == 'L'), &name, 10);
        if (!length || length > strlen(name))
            break;
        last = text + used + (used ? 2 : 0);
        used += (size_t)snprintf(text + used, size - used, "%s%.*s", used ? "::" : "", (int)length,
                                 name);
        symbol = name + length;
    }
    return last;
}

bool kernel_is_skipped(const char *symbol)
{
    const char *pattern = process.setup.skipped_kernels;
    char qualified[1024];
    const char *name = *pattern ? qualify(symbol, qualified, sizeof qualified) : NULL;

    for (; *pattern; pattern += strlen(pattern) + 1)
        if (fnmatch(pattern, symbol, 0) == 0 || fnmatch(pattern, qualified, 0) == 0 ||
            fnmatch(pattern, name, 0) == 0)
            return true;
    return process.setup.skip_kernels;
}
