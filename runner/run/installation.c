#include "runner/run/installation.h"

#include "runner/util/must.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *installation_find(enum place place, const char *name, struct problem *problem)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = must_have(locate(PLACE_COMMAND, self ? self : BINDIR "/decoygpu", place, name));

    free(self);
    if (access(path, R_OK) == 0)
        return path;
    problem_set(problem, "this installation of decoygpu is incomplete: %s: %s", path,
                strerror(errno));
    free(path);
    return NULL;
}
