/* When the program has nvcc make a cubin, as PyCUDA does, asks for the line information with which
 * a cubin keeps its PTX. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VARIABLE "NVCC_APPEND_FLAGS"

static bool has_option(char **arguments, const char *name)
{
    while (*arguments &&
           !(**arguments == '-' && strcmp(*arguments + strspn(*arguments, "-"), name) == 0))
        arguments++;
    return *arguments;
}

__attribute__((constructor)) static void ask_for_line_info(int count, char **arguments)
{
    char *flags;

    if (!count || strcmp(program_invocation_short_name, "nvcc") != 0 ||
        !has_option(arguments, "cubin") || has_option(arguments, "G") ||
        has_option(arguments, "device-debug"))
        return;
    const char *others = getenv(VARIABLE);
    if (asprintf(&flags, "%s -lineinfo", others ? others : "") < 0)
        return;
    setenv(VARIABLE, flags, 1);
    free(flags);
}
