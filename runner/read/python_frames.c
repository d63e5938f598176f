#include "runner/read/python_frames.h"

#include "common/util/text.h"
#include "common/util/textfile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_SCRIPT ((size_t)16 << 20)
#define LONGEST_SOURCE 120

/* The path relative to site-packages or the standard library; NULL for user code. */
static const char *installed_name(const char *path)
{
    static const char *const places[] = {"/site-packages/", "/dist-packages/", "/lib/python3"};

    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *place = strstr(path, places[i]);
        const char *end = place ? strchr(place + strlen(places[i]) - 1, '/') : NULL;
        if (end)
            return end + 1;
    }
    if (strstr(path, "/bin/") && !strchr(text_file_name(path), '.')) /* a launcher, as pip makes */
        return text_file_name(path);
    return text_starts_with(path, "<frozen ") ? path : NULL;
}

static const char *relative_name(const char *path, const char *folder)
{
    if (*folder && text_starts_with(path, folder) && path[strlen(folder)] == '/')
        path += strlen(folder) + 1;
    return text_starts_with(path, "./") ? path + 2 : path;
}

static json_t *read_lines(const char *path)
{
    struct problem problem;
    struct stat status;
    char *text = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                     ? textfile_read(path, LARGEST_SCRIPT, &problem)
                     : NULL;
    json_t *lines = json_array();

    for (char *rest = text; rest;)
        append_text(lines, "%.*s", LONGEST_SOURCE, text_trim(strsep(&rest, "\n")));
    free(text);
    return lines;
}

static json_t *source_of(const char *path, uint64_t line, const char *folder)
{
    static json_t *files;
    char *whole = *path == '/' ? must_format("%s", path) : must_format("%s/%s", folder, path);

    if (!files)
        files = json_object();
    if (!json_object_get(files, whole))
        json_object_set_new_nocheck(files, whole, read_lines(whole));
    json_t *source = json_array_get(json_object_get(files, whole), line - 1);
    free(whole);
    return source ? json_incref(source) : json_sprintf("line %" PRIu64, line);
}

json_t *python_frame_describe(const char *function, const char *path, uint64_t line,
                              const char *folder)
{
    const char *installed = installed_name(path);
    json_t *frame = json_object();

    set_text(frame, MEMBER(function), function);
    set_text(frame, MEMBER(file), installed ? installed : relative_name(path, folder));
    set_value(frame, MEMBER(line), line ? number_value(line) : json_null());
    set_text(frame, MEMBER(module), "python");
    if (installed)
        set_value(frame, MEMBER(library), json_true());
    else
        set_value(frame, MEMBER(source), source_of(path, line, folder));
    return frame;
}
