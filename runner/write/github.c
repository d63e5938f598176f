#include "runner/write/github.h"

#include "common/util/text.h"
#include "runner/read/sites.h"
#include "runner/read/user_frames.h"
#include "runner/util/print.h"
#include "runner/write/annotations.h"

#include <inttypes.h>
#include <stdlib.h>

/* What GitHub shows of one step. */
#define MOST_ANNOTATIONS 10
#define LONGEST_ANNOTATION 4096
#define LONGEST_TITLE 200

#define MOST_LISTED 20
#define SHORTEST_LINE 60
#define ELLIPSIS "..."
#define IN_MESSAGE "%\r\n"
#define IN_PROPERTY "%\r\n:,"

/* To be freed. */
static char *escape(const char *text, const char *special)
{
    char *copy = must_format("%s", text), *escaped = must_have(malloc(3 * strlen(text) + 1)),
         *end = escaped;

    print_escape_ci_commands(copy);
    for (const char *at = copy; *at; at++)
        if (strchr(special, *at))
            end += snprintf(end, sizeof "%00", "%%%02X", (unsigned)*at);
        else
            *end++ = (char)((unsigned char)*at < ' ' ? ' ' : *at);
    *end = '\0';
    free(copy);
    return escaped;
}

static char *start_of_character(char *at, const char *start)
{
    while (at > start && ((unsigned char)*at & 0xc0) == 0x80)
        at--;
    return at;
}

/* Takes out the middle of each longer line, which keeps a frame's number and its place. */
static void shorten_lines(char *text, size_t longest)
{
    for (char *line = text; *line; line += strcspn(line, "\n"), line += *line != '\0') {
        size_t length = strcspn(line, "\n"), half = longest / 2 - strlen(ELLIPSIS);
        if (length <= longest)
            continue;
        char *gap = start_of_character(line + half, line);
        const char *rest = start_of_character(line + length - half, gap + strlen(ELLIPSIS));
        memmove(mempcpy(gap, ELLIPSIS, strlen(ELLIPSIS)), rest, strlen(rest) + 1);
    }
}

/* Escaped, and to be freed. Whole lines go only as a last resort: the user's frames come last. */
static char *fit(const char *text, size_t room)
{
    for (size_t longest = LONGEST_ANNOTATION, kept = strlen(text);;) {
        char *copy = must_format("%.*s%s", (int)kept, text, text[kept] ? "\n" ELLIPSIS : "");
        shorten_lines(copy, longest);
        char *escaped = escape(copy, IN_MESSAGE);
        free(copy);
        if (strlen(escaped) <= room || !kept)
            return escaped;
        free(escaped);
        const char *last_line = memrchr(text, '\n', kept);
        if (longest > SHORTEST_LINE)
            longest -= longest / 8;
        else
            kept = last_line ? (size_t)(last_line - text) : 0;
    }
}

/* From the workspace, to be freed; or NULL if the file is not in it. */
static char *find_source(const char *file, const char *scenario, const char *workspace)
{
    char *tries[] = {
        must_format("%s", file),
        must_format("%.*s%s", (int)(text_file_name(scenario) - scenario), scenario, file),
        must_format("%s/%s", workspace, file + strspn(file, "./"))};
    char *found = NULL;

    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        char *path = found ? NULL : realpath(tries[i], NULL);
        if (path && text_starts_with(path, workspace) && path[strlen(workspace)] == '/')
            found = must_format("%s", path + strlen(workspace) + 1);
        free(path);
        free(tries[i]);
    }
    return found;
}

/* The innermost frame with a line, and if possible one of the user's, in the workspace. */
static char *describe_place(const struct annotation *annotation, const char *workspace)
{
    json_t *chosen = NULL;
    char *file = NULL;
    int best = -1;

    FOR_EACH_JSON (frame, annotation->stack) {
        if (!get_number(frame, MEMBER(line)))
            continue;
        char *found = find_source(get_text(frame, MEMBER(file)), annotation->scenario, workspace);
        int rank = 2 * frame_is_users(frame) + (found != NULL);
        free(rank > best ? file : found);
        if (rank > best) {
            best = rank;
            chosen = frame;
            file = found;
        }
    }
    if (!chosen)
        return must_have(strdup(""));
    char *escaped = escape(file ? file : get_text(chosen, MEMBER(file)), IN_PROPERTY);
    char *place =
        must_format("file=%s,line=%" PRIu64 ",", escaped, get_number(chosen, MEMBER(line)));
    free(escaped);
    free(file);
    return place;
}

static void annotate(const struct annotation *annotation, const char *workspace)
{
    char *place = describe_place(annotation, workspace),
         *short_title = must_format("%s", annotation->title);

    shorten_lines(short_title, LONGEST_TITLE);
    char *title = escape(short_title, IN_PROPERTY);
    char *head = must_format("::error %stitle=decoygpu%%3A %s::", place, title);
    char *text =
        fit(annotation->text, LONGEST_ANNOTATION - min_u64(strlen(head), LONGEST_ANNOTATION / 2));
    fprintf(stderr, "%s%s\n", head, text);
    free(text);
    free(head);
    free(title);
    free(short_title);
    free(place);
}

static void annotate_rest(const struct annotation *rest, size_t count)
{
    char *text = NULL, *title = must_format("%zu more findings", count);
    size_t size;
    FILE *out = must_have(open_memstream(&text, &size));

    fprintf(out,
            "GitHub shows only %d annotations; the --json report has every finding. Next come:\n",
            MOST_ANNOTATIONS);
    for (size_t i = 0; i < min_u64(count, MOST_LISTED); i++) {
        json_t *frame = site_user_frame(rest[i].stack);
        fprintf(out, "%s%s%s", rest[i].stack ? rest[i].scenario : "",
                rest[i].stack && *rest[i].scenario ? ": " : "", rest[i].title);
        if (get_number(frame, MEMBER(line)))
            fprintf(out, " at %s:%" PRIu64, get_text(frame, MEMBER(file)),
                    get_number(frame, MEMBER(line)));
        fputc('\n', out);
    }
    must_succeed(fclose(out) == 0);
    annotate(&(struct annotation){.title = title, .text = text}, "");
    free(title);
    free(text);
}

void github_annotate(json_t *report)
{
    const char *is_on = getenv("GITHUB_ACTIONS"), *given = getenv("GITHUB_WORKSPACE");

    if (!is_on || strcmp(is_on, "true") != 0)
        return;
    char *workspace = realpath(given ? given : ".", NULL);
    struct annotations all = annotations_gather(report);
    size_t shown = all.count > MOST_ANNOTATIONS ? MOST_ANNOTATIONS - 1 : all.count;
    for (size_t i = 0; i < shown; i++)
        annotate(&all.items[i], workspace ? workspace : ".");
    if (shown < all.count)
        annotate_rest(all.items + shown, all.count - shown);
    annotations_clear(&all);
    free(workspace);
}
