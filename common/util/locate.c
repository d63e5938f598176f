#include "common/util/locate.h"

#include "common/util/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const installed[] = {BINDIR "/", LIBDIR "/", PKGLIBDIR "/"};
static const char *const built[] = {"/", "/.libs/", "/.libs/"};

static char *follow(const char *const *layout, enum place known, const char *known_file,
                    enum place wanted, const char *name)
{
    const char *from = layout[known], *to = layout[wanted];
    size_t shared = 0, length = (size_t)(text_file_name(known_file) - known_file);
    char *path;

    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        if (from[i] == '/')
            shared = i + 1;
    for (const char *at = from + shared; *at; at++) {
        if (*at != '/' || at[-1] == '/')
            continue;
        for (length -= length > 1; length > 1 && known_file[length - 1] != '/';)
            length--;
    }
    return asprintf(&path, "%.*s%s%s", (int)length, known_file, to + shared, name) < 0 ? NULL
                                                                                       : path;
}

char *locate(enum place known, const char *known_file, enum place wanted, const char *name)
{
    char *mark = follow(built, known, known_file, PLACE_LIBRARIES, "libdecoygpu.lai");
    bool is_build_tree = mark && access(mark, F_OK) == 0; /* libtool never installs that file */

    free(mark);
    char *path = follow(is_build_tree ? built : installed, known, known_file, wanted, name);
    if (is_build_tree || (path && access(path, F_OK) == 0))
        return path;
    /* A symbolic link on the way, such as /lib to /usr/lib, can break the relative path. */
    char *fixed;
    if (asprintf(&fixed, "%s%s", installed[wanted], name) < 0)
        return path;
    bool exists = access(fixed, F_OK) == 0;
    free(exists ? path : fixed);
    return exists ? fixed : path;
}
