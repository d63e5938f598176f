#include "runner/run/descendants.h"

#include "common/util/array.h"
#include "runner/util/must.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct process_link {
    pid_t pid, parent;
};

static pid_t parent_of(pid_t pid)
{
    char *path = must_format("/proc/%d/stat", (int)pid), text[512];
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, sizeof text - 1, file) : 0;

    free(path);
    if (file)
        fclose(file);
    text[length] = '\0';
    const char *name_end = strrchr(text, ')');
    return name_end && strlen(name_end) > strlen(") S ")
               ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10)
               : 0;
}

static void signal_children(struct process_link *all, size_t count, pid_t parent, int signal)
{
    for (size_t i = 0; i < count; i++) {
        if (all[i].parent != parent)
            continue;
        all[i].parent = 0;
        kill(all[i].pid, signal);
        signal_children(all, count, all[i].pid, signal);
    }
}

void descendants_signal(int signal)
{
    DIR *listing = opendir("/proc");
    struct process_link *all = NULL;
    size_t count = 0, room = 0;

    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid <= 0)
            continue;
        must_succeed(array_reserve(&all, &room, count + 1, sizeof *all));
        all[count++] = (struct process_link){pid, parent_of(pid)};
    }
    if (listing)
        closedir(listing);
    signal_children(all, count, getpid(), signal);
    free(all);
}
