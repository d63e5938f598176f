#include "runner/read/source_lines.h"

#include "common/util/text.h"
#include "common/util/textfile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_FILE ((size_t)16 << 20)
#define LONGEST_SOURCE 120

static json_t *read_lines(const char *path)
{
    struct problem problem;
    struct stat status;
    char *text = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                     ? textfile_read(path, LARGEST_FILE, &problem)
                     : NULL;
    json_t *lines = json_array();

    for (char *rest = text; rest;)
        append_text(lines, "%.*s", LONGEST_SOURCE, text_trim(strsep(&rest, "\n")));
    free(text);
    return lines;
}

json_t *source_line(const char *path, uint64_t line, const char *folder)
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
