#include "runner/cli/scenario_files.h"

#include "common/scenario/profile.h"
#include "runner/util/must.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool is_yaml(const char *name)
{
    const char *extension = strrchr(name, '.');
    return extension && (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int gather_folder(struct text_list *files, const char *folder, struct problem *problem)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort), result = 0;

    if (count < 0)
        return problem_set(problem, "cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; free(entries[i++])) {
        char *path =
            must_format("%s%s%s", folder, *text_file_name(folder) ? "/" : "", entries[i]->d_name);
        struct stat status;
        if (result == 0 && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            result = gather_folder(files, path, problem);
        else if (result == 0 && is_yaml(path) && !profile_is_file(path))
            result = text_list_add(files, problem, "%s", path);
        free(path);
    }
    free(entries);
    return result;
}

int scenario_files_gather(struct text_list *files, const struct text_list *operands,
                          struct problem *problem)
{
    if (!operands->count)
        return problem_set(problem, "no scenario given; name files or folders");
    for (size_t i = 0; i < operands->count; i++) {
        const char *path = operands->items[i];
        size_t before = files->count;
        struct stat status;
        if ((stat(path, &status) == 0 && S_ISDIR(status.st_mode)
                 ? gather_folder(files, path, problem)
                 : text_list_add(files, problem, "%s", path)) < 0)
            return -EINVAL;
        if (files->count == before)
            return problem_set(problem, "%s holds no scenario (*.yaml or *.yml)", path);
    }
    return 0;
}
