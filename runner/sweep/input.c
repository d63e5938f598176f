#include "runner/sweep/input.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(int file, const char *bytes, ssize_t size)
{
    for (ssize_t written; size > 0; bytes += written, size -= written)
        if ((written = write(file, bytes, (size_t)size)) < 0)
            return false;
    return true;
}

static void *record(void *argument)
{
    static char bytes[1 << 16];
    struct input *input = argument;

    for (ssize_t size; (size = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;)
        if (!write_all(input->source, bytes, size) || !write_all(input->pipe[1], bytes, size))
            break;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    close(input->pipe[1]);
    input->pipe[1] = -1;
    return NULL;
}

int input_start(struct input *input, struct problem *problem)
{
    struct stat status = {0};
    sigset_t all, former;

    *input = (struct input){.source = -1};
    fstat(STDIN_FILENO, &status);
    if (S_ISREG(status.st_mode)) {
        input->source = STDIN_FILENO;
        input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    }
    if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode))
        return STDIN_FILENO;
    input->source = memfd_create("input", MFD_CLOEXEC);
    int error = input->source < 0 || pipe2(input->pipe, O_CLOEXEC) < 0 ? errno : 0;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &former);
    if (!error)
        error = pthread_create(&input->recorder, NULL, record, input);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    input->is_recording = !error;
    return error ? problem_set(problem, "cannot record the standard input: %s", strerror(error))
                 : input->pipe[0];
}

void input_stop(struct input *input)
{
    if (!input->is_recording)
        return;
    pthread_cancel(input->recorder);
    pthread_join(input->recorder, NULL);
    close(input->pipe[0]);
    if (input->pipe[1] >= 0)
        close(input->pipe[1]);
}

int input_again(const struct input *input)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fd/%d", input->source);
    int file = open(input->source < 0 ? "/dev/null" : path, O_RDONLY | O_CLOEXEC);
    if (file >= 0)
        lseek(file, input->start, SEEK_SET);
    return file >= 0 ? file : open("/dev/null", O_RDONLY | O_CLOEXEC);
}
