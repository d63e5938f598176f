#include "common/util/textfile.h"

#include "common/util/quantity.h"
#include "common/util/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINE_FILE_LIMIT ((size_t)64 << 20)

struct contents {
    char *bytes;
    size_t size;
};

/* Reads to the end rather than by size, so that pipes work. */
static int read_all(FILE *file, size_t size_limit, struct contents *contents,
                    struct problem *problem)
{
    for (size_t room = 4096;; room *= 2) {
        char *bytes = realloc(contents->bytes, room + 1);
        if (!bytes)
            return problem_no_memory(problem);
        contents->bytes = bytes;
        contents->size += fread(bytes + contents->size, 1, room - contents->size, file);
        if (ferror(file))
            return problem_set(problem, "cannot read it: %s", strerror(errno));
        if (contents->size > size_limit)
            return problem_set(problem, "larger than the limit of %s",
                               quantity_size_text(size_limit).text);
        if (contents->size < room)
            return 0;
    }
}

static bool starts_with(const struct contents *contents, const char *mark)
{
    return contents->size >= strlen(mark) && memcmp(contents->bytes, mark, strlen(mark)) == 0;
}

static int convert_utf16(struct contents *contents, struct problem *problem)
{
    size_t in_left = contents->size, out_left = contents->size * 2;
    char *converted = malloc(out_left + 1), *in = contents->bytes, *out = converted;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    bool done = opened && converted && iconv(converter, &in, &in_left, &out, &out_left) != SIZE_MAX;

    if (opened)
        iconv_close(converter);
    if (!done) {
        free(converted);
        return problem_set(problem, "cannot read it as UTF-16; save it as UTF-8");
    }
    free(contents->bytes);
    *contents = (struct contents){converted, (size_t)(out - converted)};
    return 0;
}

static int normalise(struct contents *contents, struct problem *problem)
{
    if ((starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff")) &&
        convert_utf16(contents, problem) < 0)
        return -EINVAL;
    if (memchr(contents->bytes, '\0', contents->size))
        return problem_set(problem, "not a text file: it holds a zero byte; save it as UTF-8");

    char *out = contents->bytes;
    contents->bytes[contents->size] = '\0';
    for (const char *in = out + (starts_with(contents, "\xef\xbb\xbf") ? 3 : 0); *in; in++) {
        if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n')
            *out++ = '\n';
    }
    *out = '\0';
    return 0;
}

char *textfile_read(const char *path, size_t size_limit, struct problem *problem)
{
    struct contents contents = {0};
    FILE *file = fopen(path, "rbe");

    if (!file) {
        problem_set(problem, "%s: cannot open it: %s", path, strerror(errno));
        return NULL;
    }
    int result = read_all(file, size_limit, &contents, problem);
    fclose(file);
    if (result < 0 || !contents.bytes || normalise(&contents, problem) < 0) {
        problem_prefix(problem, "%s: ", path);
        free(contents.bytes);
        return NULL;
    }
    return contents.bytes;
}

static int check_encoding(const char *line, struct problem *problem)
{
    if (text_find_invalid_utf8(line))
        return problem_set(problem, "this line is not UTF-8; save the file as UTF-8");
    return 0;
}

int textfile_read_lines(const char *path, line_reader *reader, void *target,
                        struct problem *problem)
{
    char *text = textfile_read(path, LINE_FILE_LIMIT, problem), *rest = text;
    int result = text ? 0 : -EINVAL;

    for (size_t number = 1; rest && result == 0; number++) {
        char *line = strsep(&rest, "\n"), *trimmed = text_trim(line);
        if (*trimmed && *trimmed != '#' &&
            (check_encoding(trimmed, problem) < 0 || reader(target, trimmed, problem) < 0))
            result = problem_prefix(problem, "%s:%zu:%td: ", path, number, trimmed - line + 1);
    }
    free(text);
    return result;
}
