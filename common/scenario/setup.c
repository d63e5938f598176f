#include "common/scenario/setup.h"

#include "common/scenario/suppression.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define HEAD_SIZE offsetof(struct setup, devices)
#define SUPPRESSIONS "suppressions"

static int open_setup(const char *folder, int flags)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/setup", folder);
    return open(path, flags | O_CLOEXEC, 0600);
}

/* The file has the head, then only the devices and rules in use. */
static bool transfer_lists(ssize_t (*transfer)(int, const struct iovec *, int), int file,
                           const struct setup *setup)
{
    const struct iovec lists[] = {
        {(void *)setup->devices, setup->device_count * sizeof *setup->devices},
        {(void *)setup->rules, setup->rule_count * sizeof *setup->rules},
    };
    return transfer(file, lists, COUNT_OF(lists)) == (ssize_t)(lists[0].iov_len + lists[1].iov_len);
}

int setup_store(const struct setup *setup, const char *folder, struct problem *problem)
{
    int file = open_setup(folder, O_WRONLY | O_CREAT | O_EXCL), result = 0;

    if (file < 0 || write(file, setup, HEAD_SIZE) != HEAD_SIZE ||
        !transfer_lists(writev, file, setup)) {
        /* A short write sets no errno, but the next one does. */
        if (file >= 0 && write(file, "", 1) == 1)
            errno = ENOSPC;
        result = problem_set(problem, "cannot write to the temporary folder: %s", strerror(errno));
    }
    if (file >= 0)
        close(file);
    return result;
}

int setup_fetch(struct setup *setup, const char *folder, struct problem *problem)
{
    int file = open_setup(folder, O_RDONLY);

    if (file < 0)
        return problem_set(problem, "cannot open the run's folder (" RUN_FOLDER_VARIABLE "): %s",
                           strerror(errno));
    bool whole = read(file, setup, HEAD_SIZE) == HEAD_SIZE && setup->size == sizeof *setup &&
                 setup->device_count <= MAX_DEVICES && setup->rule_count <= MAX_RULES &&
                 setup->vendor_count <= MAX_VENDORS && transfer_lists(readv, file, setup);
    close(file);
    setup->internal_error[sizeof setup->internal_error - 1] = '\0';
    if (whole)
        return 0;
    setup->device_count = setup->rule_count = setup->vendor_count = 0;
    return problem_set(problem,
                       "the run's folder is damaged, or was made by another version of decoygpu");
}

int setup_store_suppressions(const struct text_list *list, const char *folder,
                             struct problem *problem)
{
    char path[PATH_MAX];

    if (!list->count)
        return 0;
    snprintf(path, sizeof path, "%s/" SUPPRESSIONS, folder);
    FILE *file = fopen(path, "we");
    for (size_t i = 0; file && i < list->count; i++)
        fprintf(file, "%s\n", list->items[i]);
    if (file && fclose(file) == 0)
        return 0;
    return problem_set(problem, "cannot write to the temporary folder: %s", strerror(errno));
}

int setup_fetch_suppressions(struct text_list *list, const char *folder, struct problem *problem)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/" SUPPRESSIONS, folder);
    return access(path, F_OK) == 0 ? suppression_add_file(list, path, problem) : 0;
}

static struct setup *shared_head;

void setup_keep_in_reach(const char *folder)
{
    int file = open_setup(folder, O_RDWR);

    if (file < 0)
        return;
    void *head = mmap(NULL, HEAD_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    shared_head = head == MAP_FAILED ? NULL : head;
    close(file);
}

/* The mapping is the last resort, since a write to it that the disk refuses raises SIGBUS. */
int setup_store_internal_error(const char *folder, const char *message)
{
    int file = open_setup(folder, O_WRONLY);
    size_t length = strnlen(message, sizeof shared_head->internal_error - 1);

    if (file < 0 && shared_head)
        memcpy(shared_head->internal_error, message, length);
    if (file < 0)
        return shared_head ? 0 : -errno;
    ssize_t written = pwrite(file, message, length, offsetof(struct setup, internal_error));
    close(file);
    return written > 0 ? 0 : -EIO;
}

/* Each ledger adds a byte to the file. */
void setup_count_ledger(const char *folder)
{
    int file = open_setup(folder, O_WRONLY | O_APPEND);

    if (file < 0)
        return;
    ssize_t written = write(file, "", 1);
    (void)written; /* the ledger itself is still judged */
    close(file);
}

size_t setup_ledger_count(const struct setup *setup, const char *folder)
{
    size_t stored = HEAD_SIZE + setup->device_count * sizeof *setup->devices +
                    setup->rule_count * sizeof *setup->rules;
    int file = open_setup(folder, O_RDONLY);

    if (file < 0)
        return 0;
    off_t size = lseek(file, 0, SEEK_END);
    close(file);
    return size > (off_t)stored ? (size_t)size - stored : 0;
}
