#include "runner/write/github.h"

#include "common/util/text.h"
#include "runner/read/user_frames.h"
#include "runner/util/print.h"
#include "runner/write/finding_text.h"
#include "runner/write/report_text.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_ANNOTATIONS 50 /* as many as a job shows */

struct annotating {
    char *workspace;
    const char *scenario; /* whose folder the command ran in */
    size_t count;
};

static void put_escaped(const char *text, const char *special)
{
    char *copy = must_format("%s", text);

    print_escape_ci_commands(copy);
    for (const char *at = copy; *at; at++)
        if (strchr(special, *at))
            fprintf(stderr, "%%%02X", (unsigned)*at);
        else
            fputc((unsigned char)*at < ' ' ? ' ' : *at, stderr);
    free(copy);
}

/* From the workspace, to be freed; or NULL if the file is not in it. */
static char *find_source(const struct annotating *annotating, const char *file)
{
    const char *scenario = annotating->scenario, *workspace = annotating->workspace;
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
static void put_place(const struct annotating *annotating, json_t *stack)
{
    json_t *chosen = NULL;
    char *file = NULL;
    int best = -1;

    FOR_EACH_JSON (frame, stack) {
        if (!get_number(frame, MEMBER(line)))
            continue;
        char *found = find_source(annotating, get_text(frame, MEMBER(file)));
        int rank = 2 * frame_is_users(frame) + (found != NULL);
        free(rank > best ? file : found);
        if (rank > best) {
            best = rank;
            chosen = frame;
            file = found;
        }
    }
    if (!chosen)
        return;
    fputs("file=", stderr);
    put_escaped(file ? file : get_text(chosen, MEMBER(file)), "%\r\n:,");
    fprintf(stderr, ",line=%" PRIu64 ",", get_number(chosen, MEMBER(line)));
    free(file);
}

static void annotate(const struct finding_text *finding, void *context)
{
    struct annotating *annotating = context;

    if (annotating->count++ >= MOST_ANNOTATIONS)
        return;
    fputs("::error ", stderr);
    put_place(annotating, get_value(finding->entry, MEMBER(stack)));
    fputs("title=decoygpu%3A ", stderr);
    put_escaped(finding->title, "%\r\n:,");
    fputs("::", stderr);
    put_escaped(finding->text, "%\r\n");
    fputc('\n', stderr);
}

static void annotate_failure(json_t *report, struct annotating *annotating)
{
    size_t before = annotating->count;

    if (!report || has_passed(report))
        return;
    FOR_EACH_JSON (entry, get_value(report, MEMBER(scenarios))) {
        annotating->scenario = get_text(entry, MEMBER(scenario));
        annotate_failure(get_value(entry, MEMBER(report)), annotating);
    }
    annotate_failure(get_value(report, MEMBER(clean)), annotating);
    finding_text_visit(report, annotate, annotating);
    if (annotating->count > before)
        return;
    char *summary = report_text_summary(report);
    annotate(&(struct finding_text){*annotating->scenario ? annotating->scenario : "FAIL", summary,
                                    NULL},
             annotating);
    free(summary);
}

void github_annotate(json_t *report)
{
    const char *is_on = getenv("GITHUB_ACTIONS"), *workspace = getenv("GITHUB_WORKSPACE");

    if (!is_on || strcmp(is_on, "true") != 0)
        return;
    struct annotating annotating = {.workspace = realpath(workspace ? workspace : ".", NULL),
                                    .scenario = ""};
    if (!annotating.workspace)
        annotating.workspace = must_format(".");
    annotate_failure(report, &annotating);
    free(annotating.workspace);
}
