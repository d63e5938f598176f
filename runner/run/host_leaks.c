#include "runner/run/host_leaks.h"

#include "common/util/locate.h"
#include "common/util/text.h"
#include "runner/run/variables.h"
#include "runner/util/must.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* We ask for the check ourselves, so an ASan program keeps its exit status and its own reports. The
 * fast unwinder would stop at a loader, which has no frame pointers. */
#define OPTIONS \
    "detect_leaks=1:leak_check_at_exit=0:report_objects=1:max_leaks=0:symbolize=0:" \
    "fast_unwind_on_malloc=0:malloc_context_size=48:print_summary=1:print_suppressions=0"

static char *library;

static char *ask_compiler(const char *compiler)
{
    char *command = must_format("%s -print-file-name=liblsan.so 2>/dev/null", compiler),
         *line = NULL;
    FILE *answer = popen(command, "re"); /* NOLINT(cert-env33-c): CC is a shell's command */
    char *path = answer && getline(&line, &(size_t){0}, answer) > 0 && *line == '/'
                     ? realpath(text_trim(line), NULL)
                     : NULL;

    if (answer)
        pclose(answer);
    free(line);
    free(command);
    return path;
}

int host_leaks_prepare(struct problem *problem)
{
    const char *chosen = getenv(LSAN_VARIABLE);
    const char *const compilers[] = {getenv("CC"), "cc", "gcc"};

    if (!library && chosen && *chosen) {
        library = realpath(chosen, NULL);
        return library ? 0 : problem_set(problem, LSAN_VARIABLE ": there is no %s", chosen);
    }
    for (size_t i = 0; !library && i < COUNT_OF(compilers); i++)
        library = compilers[i] && *compilers[i] ? ask_compiler(compilers[i]) : NULL;
    if (library)
        return 0;
    return problem_set(problem,
                       "--host-leaks needs LeakSanitizer, and the compiler has no "
                       "liblsan.so; install gcc, or set " LSAN_VARIABLE " to that library");
}

void host_leaks_enter(const char *place)
{
    char *pid = must_format("%d", (int)getpid()),
         *preloads = must_format("%s" HOST_LIBRARY ":%s", place, library);

    variable_prepend("LD_PRELOAD", preloads);
    variable_append("LSAN_OPTIONS", OPTIONS);
    must_succeed(setenv(COMMAND_PID_VARIABLE, pid, 1) == 0);
    /* LeakSanitizer cannot see into Python's own arenas. */
    must_succeed(setenv("PYTHONMALLOC", "malloc", 0) == 0);
    free(pid);
    free(preloads);
}
