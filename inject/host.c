/* Preloaded for --host-leaks, with quarantine.c, to mend the blind spots of LeakSanitizer. */
#include "common/format/host_services.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define WIPED_BYTES 32768
#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

typedef int main_function(int count, char **arguments, char **variables);

static main_function *program_main;

__attribute__((constructor)) static void start(void)
{
    decoygpu_private_host()->start();
}

/* What returned functions left there would show through the frames of exit, and hide a leak. */
__attribute__((noinline, no_sanitize("address"))) static void wipe_dead_stack(void)
{
    char dead[WIPED_BYTES];

    explicit_bzero(dead, sizeof dead);
}

static int run_main(int count, char **arguments, char **variables)
{
    int status = program_main(count, arguments, variables);

    wipe_dead_stack();
    return status;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

EXPORTED int __libc_start_main(main_function *main, int count, char **arguments, void *before,
                               void *after, void *linkers_after, void *stack_end);

int __libc_start_main(main_function *main, int count, char **arguments, void *before, void *after,
                      void *linkers_after, void *stack_end)
{
    program_main = main;
    return NEXT(__libc_start_main)(run_main, count, arguments, before, after, linkers_after,
                                   stack_end);
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

EXPORTED void exit(int status)
{
    __typeof__(&exit) next = NEXT(exit);

    wipe_dead_stack();
    next(status);
    __builtin_unreachable();
}

/* It keeps bare addresses, so the libraries that they may lie in are noted before any goes. */
EXPORTED int dlclose(void *library)
{
    decoygpu_private_host()->before_unload();
    return NEXT(dlclose)(library);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
