/* Preloaded, it gives the folder POCL_CACHE_DIR a disk with ROOM bytes free. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_in_cache(int file)
{
    const char *folder = getenv("POCL_CACHE_DIR");
    char link[64], path[PATH_MAX] = "";

    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return folder && readlink(link, path, sizeof path - 1) > 0 &&
           strncmp(path, folder, strlen(folder)) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int file, const void *bytes, size_t size)
{
    static size_t used;
    const char *room = getenv("ROOM");

    if (room && is_in_cache(file) && (used += size) > strtoul(room, NULL, 10)) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_write, file, bytes, size);
}
