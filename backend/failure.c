#include "backend/failure.h"

#include "backend/cache.h"
#include "backend/threads.h"
#include "tracker/imports.h"
#include "tracker/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Returns if the program was using pocl or LLVM for itself; the caller then does what they asked.
 */
static void end_if_ours(const char *what, const char *detail)
{
    struct problem problem;

    if (!threads_runs_pocl())
        return;
    threads_stop_if_abandoned();
    problem_set(&problem, "pocl, which runs the kernels, %s%.*s", what, (int)strcspn(detail, "\n"),
                detail);
    cache_check(&problem);
    process_fail(problem.text);
}

/* If this returns, LLVM ends the process. */
static void on_llvm_error(const char *reason)
{
    end_if_ours("failed in LLVM: ", reason);
    fprintf(stderr, "LLVM ERROR: %s\n", reason);
}

static void on_pocl_exit(int status)
{
    end_if_ours("tried to end the process", "");
    exit(status);
}

static void on_pocl_abort(void)
{
    end_if_ours("aborted", "");
    abort();
}

static void on_pocl_assertion(const char *assertion, const char *file, unsigned line,
                              const char *function)
{
    end_if_ours("failed its assertion ", assertion);
    fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, assertion);
    abort();
}

void failure_intercept(const struct link_map *library, llvm_install_handler *install)
{
    imports_replace(library, "exit", (void *)on_pocl_exit);
    imports_replace(library, "abort", (void *)on_pocl_abort);
    imports_replace(library, "__assert_fail", (void *)on_pocl_assertion);
    if (install)
        install(on_llvm_error);
}
