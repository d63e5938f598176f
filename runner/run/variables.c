#include "runner/run/variables.h"

#include "runner/util/must.h"

#include <stdlib.h>

static void join(const char *name, const char *first, const char *second)
{
    bool has_both = first && *first && second && *second;
    char *value =
        must_format("%s%s%s", first ? first : "", has_both ? ":" : "", second ? second : "");

    must_succeed(setenv(name, value, 1) == 0);
    free(value);
}

void variable_prepend(const char *name, const char *item)
{
    join(name, item, getenv(name));
}

void variable_append(const char *name, const char *item)
{
    join(name, getenv(name), item);
}
