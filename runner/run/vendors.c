#include "runner/run/vendors.h"

#include "runner/run/installation.h"
#include "runner/util/must.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_file(const char *from, const char *to)
{
    int in = open(from, O_RDONLY | O_CLOEXEC),
        out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    ssize_t sent;

    while ((sent = sendfile(out, in, NULL, INT32_MAX)) > 0)
        continue;
    close(in);
    return close(out) == 0 && sent == 0;
}

static bool write_line(const char *folder, const char *name, const char *line)
{
    char *path = must_format("%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    bool written = file && fprintf(file, "%s\n", line) > 0;

    free(path);
    return file && fclose(file) == 0 && written;
}

/* An ICD loader loads each library only once, so every vendor after the first gets a copy. */
static bool describe(const char *folder, const char *name, size_t vendor, const char *library)
{
    char *copy = must_format("%s/" VENDOR_LIBRARY_PREFIX "%zu.so", folder, vendor);
    bool done =
        (!vendor || copy_file(library, copy)) && write_line(folder, name, vendor ? copy : library);

    free(copy);
    return done;
}

/* Loaders take the files in readdir order, so vendors are assigned to them in that order. */
static bool describe_all(const char *folder, size_t count, const char *library)
{
    struct text_list names = {0};
    struct problem problem;
    bool done = true;

    for (size_t i = 0; done && i < count; i++) {
        char *name = must_format("decoygpu-%zu.icd", i);
        done = write_line(folder, name, library);
        free(name);
    }
    DIR *listing = done && count > 1 ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (*entry->d_name != '.')
            must_succeed(text_list_add(&names, &problem, "%s", entry->d_name) == 0);
    if (listing)
        closedir(listing);
    for (size_t i = 0; done && i < names.count; i++)
        done = describe(folder, names.items[i], i, library);
    text_list_clear(&names);
    return done;
}

int vendors_register(const char *folder, const struct setup *setup, struct problem *problem)
{
    char *library = installation_find(PLACE_LIBRARIES, ICD_LIBRARY, problem);

    if (!library)
        return -EINVAL;
    /* A copy looks for the main library beside itself. */
    char *link = must_format("%s/" MAIN_LIBRARY, folder);
    char *target =
        must_format("%.*s" MAIN_LIBRARY, (int)(text_file_name(library) - library), library);
    int result =
        mkdir(folder, 0700) == 0 && describe_all(folder, setup->vendor_count, library) &&
                (setup->vendor_count < 2 || symlink(target, link) == 0)
            ? 0
            : problem_set(problem, "cannot write to the temporary folder: %s", strerror(errno));
    free(target);
    free(link);
    free(library);
    return result;
}
