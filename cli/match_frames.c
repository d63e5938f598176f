/* Answers a driver's question for a fault's `from` filter, since a driver reads no DWARF. */
#include "cli/commands.h"
#include "report/demangle.h"
#include "report/symbols.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The pattern may leave out leading folders or namespaces. */
static bool matches_tail(const char *pattern, const char *name, const char *separator)
{
    for (; name; name = strstr(name, separator), name = name ? name + strlen(separator) : NULL)
        if (*name && (strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0))
            return true;
    return false;
}

static bool matches_module(const char *pattern, char *module)
{
    for (char *dot = module + strlen(module); dot; dot = strrchr(module, '.')) {
        *dot = '\0'; /* libfoo.so.1 is also libfoo.so and libfoo */
        if (fnmatch(pattern, module, 0) == 0)
            return true;
    }
    return false;
}

static bool matches(const char *pattern, json_t *frame)
{
    const char *function = get_text(frame, "function"), *file = get_text(frame, "file");
    char *bare = demangle_bare(function), *module = must_print("%s", get_text(frame, "module"));
    char *place = must_print("%s:%" PRIu64, file, get_number(frame, "line"));
    bool found = matches_tail(pattern, bare, "::") || strcmp(pattern, function) == 0 ||
                 fnmatch(pattern, function, 0) == 0 || matches_tail(pattern, file, "/") ||
                 (*file && matches_tail(pattern, place, "/")) || matches_module(pattern, module);

    free(bare);
    free(module);
    free(place);
    return found;
}

/* PATTERN OFFSET:BUILD_ID:PATH... The answer is one byte. */
static int match_frames(const struct subcommand *self, char **words)
{
    bool found = false;

    (void)self;
    for (char **word = words; *words && !found && *++word;) {
        char *path = *word;
        uint64_t offset = strtoull(strsep(&path, ":"), NULL, 16);
        const char *build_id = strsep(&path, ":");
        if (!path)
            return STATUS_ERROR;
        FOR_EACH_JSON (frame, symbols_name(path, build_id, offset))
            found |= matches(words[0], frame);
    }
    putchar(found);
    return STATUS_PASS;
}

const struct subcommand match_frames_command = {.name = "match-frames", .run = match_frames};
