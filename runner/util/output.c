#include "runner/util/output.h"

#include "common/util/text.h"
#include "runner/util/must.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_write(const char *path, int error, struct problem *problem)
{
    return problem_set(problem, "cannot write %s: %s", path, strerror(error));
}

/* A device or a pipe cannot be replaced, nor can a file that stands for one of our descriptors. */
static bool is_stream(const char *path)
{
    struct stat status;

    return strcmp(path, "-") == 0 || text_starts_with(path, "/dev/std") ||
           text_starts_with(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Through any link, so that the link stays. */
static char *target_of(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : must_have(strdup(path));
}

int output_check(const char *path, struct problem *problem)
{
    struct stat status;

    if (!path || is_stream(path))
        return 0;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return cannot_write(path, EISDIR, problem);
    char *target = target_of(path);
    char *folder = must_format("%.*s.", (int)(text_file_name(target) - target), target);
    int result = access(folder, W_OK) == 0 ? 0 : cannot_write(path, errno, problem);
    free(folder);
    free(target);
    return result;
}

/* Returns an errno, or 0. */
static int fill(int descriptor, output_writer *writer, void *content)
{
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");

    if (!file)
        return errno;
    errno = EIO;
    int error = writer(file, content) && fflush(file) == 0 && !ferror(file) ? 0 : errno;
    return fclose(file) != 0 && !error ? errno : error;
}

static int replace(const char *path, output_writer *writer, void *content)
{
    char *target = target_of(path);
    char *draft =
        must_format("%.*s.decoygpu-XXXXXX", (int)(text_file_name(target) - target), target);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    mode_t mask = umask(0);
    struct stat status;

    umask(mask);
    if (descriptor >= 0)
        fchmod(descriptor, stat(target, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask);
    int error = fill(descriptor, writer, content);
    if (!error && rename(draft, target) < 0)
        error = errno;
    if (error && descriptor >= 0)
        unlink(draft);
    free(draft);
    free(target);
    return error;
}

int output_write(const char *path, output_writer *writer, void *content, struct problem *problem)
{
    int error = !is_stream(path)         ? replace(path, writer, content)
                : strcmp(path, "-") == 0 ? fill(dup(STDOUT_FILENO), writer, content)
                                         : fill(open(path, O_WRONLY | O_APPEND), writer, content);

    return error ? cannot_write(path, error, problem) : 0;
}
