/* A hidden subcommand. A driver reads no DWARF, so it runs this to learn whether a stack matches a
 * fault rule's `from` filter. */
#include "runner/cli/commands.h"
#include "runner/read/sites.h"
#include "runner/read/symbols.h"
#include "runner/util/demangle.h"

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
    const char *function = get_text(frame, MEMBER(function)), *file = get_text(frame, MEMBER(file));
    char *bare = demangle_bare(function),
         *module = must_format("%s", get_text(frame, MEMBER(module)));
    char *place = must_format("%s:%" PRIu64, file, get_number(frame, MEMBER(line)));
    bool found = matches_tail(pattern, bare, "::") || matches_tail(pattern, function, ".") ||
                 strcmp(pattern, function) == 0 || fnmatch(pattern, function, 0) == 0 ||
                 matches_tail(pattern, file, "/") || (*file && matches_tail(pattern, place, "/")) ||
                 matches_module(pattern, module);

    free(bare);
    free(module);
    free(place);
    return found;
}

/* The arguments are PATTERN, then OFFSET:BUILD_ID:PATH or @LINE:FUNCTION:PATH for each frame.
 * Prints 1 or 0. */
static int match_frames(const struct subcommand *self, char **words)
{
    bool found = false;

    (void)self;
    for (char **word = words; *words && !found && *++word;) {
        bool is_script = **word == '@';
        char *path = *word + is_script;
        uint64_t offset = strtoull(strsep(&path, ":"), NULL, 16);
        const char *detail = strsep(&path, ":");
        if (!path)
            return STATUS_ERROR;
        json_t *frames = is_script ? json_pack("[o]", site_script_frame(detail, path, offset, ""))
                                   : json_incref(symbols_name(path, detail, offset));
        FOR_EACH_JSON (frame, frames)
            found |= matches(words[0], frame);
        json_decref(frames);
    }
    printf("%d\n", found);
    return STATUS_PASS;
}

const struct subcommand match_frames_command = {.name = "match-frames", .run = match_frames};
