#include "runner/judge/baseline_key.h"

#include "api/catalog.h"
#include "common/format/misuse.h"
#include "common/scenario/suppression.h"
#include "common/util/names.h"
#include "runner/read/java_frames.h"
#include "runner/read/python_frames.h"
#include "runner/read/tasks.h"
#include "runner/read/user_frames.h"
#include "runner/util/demangle.h"

#include <errno.h>
#include <stdlib.h>

#define KEY_FRAMES 4
#define JAVA_FRAMES "[]" /* in the first format, where they are one nameless frame */

/* One space for any white space, and none at the ends. */
static char *collapse_spaces(char *text)
{
    char *end = text;

    for (const char *at = text; *at; at++)
        if ((unsigned char)*at > ' ')
            *end++ = *at;
        else if (end > text && end[-1] != ' ')
            *end++ = ' ';
    *end = '\0';
    return text_trim(text);
}

static void put_frame(FILE *key, json_t *frame)
{
    char *name = demangle_fold_templates(get_text(frame, MEMBER(function)));

    if (python_frame_is_user_code(frame))
        fprintf(key, "%s {%s}", get_text(frame, MEMBER(function)), get_text(frame, MEMBER(source)));
    else if (*name)
        fputs(name, key);
    else
        fprintf(key, "[%s]", get_text(frame, MEMBER(module)));
    free(name);
}

/* What lies outside a task depends on the thread, so it counts only if the task is a library's. */
static size_t steady_depth(json_t *stack)
{
    size_t depth = task_depth(stack);

    for (size_t i = 0; i < depth; i++)
        if (frame_is_users(json_array_get(stack, i)))
            return depth;
    return json_array_size(stack);
}

/* The top frames may be a library's, the same for every caller, so the user's own follow. Those in
 * Python are counted apart, since the user's extension module is the same for every caller too. */
static void put_stack(FILE *key, json_t *stack, bool is_first_format)
{
    size_t depth = is_first_format ? json_array_size(stack) : steady_depth(stack);
    size_t script_frames = 0, native_frames = 0;

    for (size_t i = 0; i < depth; i++) {
        json_t *frame = json_array_get(stack, i);
        if (is_first_format && frame_is_javas(frame)) {
            fputs(!i ? " " JAVA_FRAMES : i < KEY_FRAMES ? " <- " JAVA_FRAMES : "", key);
            return;
        }
        bool is_wanted =
            python_frame_is_user_code(frame)
                ? script_frames++ < KEY_FRAMES
                : !is_first_format && frame_is_users(frame) && native_frames++ < KEY_FRAMES;
        if (i >= KEY_FRAMES && !is_wanted)
            continue;
        fputs(i ? " <- " : " ", key);
        put_frame(key, frame);
    }
}

static char *make_key(json_t *finding, const char *type, json_t *fault, bool is_first_format)
{
    const char *what = get_text(finding, strcmp(type, "misuse") == 0 ? MEMBER(type) : MEMBER(kind));
    char *text = NULL;
    size_t size;
    FILE *key = must_have(open_memstream(&text, &size));

    fprintf(key, "%s %s %s", type, what, get_text(finding, MEMBER(call)));
    if (fault)
        fprintf(key, " when %s fails", get_text(fault, MEMBER(call)));
    fputc(':', key);
    put_stack(key, get_value(finding, MEMBER(stack)), is_first_format);
    if (fault) {
        fputs(size_of(finding, MEMBER(stack)) ? "; failed in" : " failed in", key);
        put_stack(key, get_value(fault, MEMBER(stack)), false);
    }
    must_succeed(fclose(key) == 0);
    return collapse_spaces(text);
}

char *baseline_key(json_t *finding, const char *type)
{
    return make_key(finding, type, NULL, false);
}

/* Such a line has the native frames of JNA's dispatcher, which a stack leaves out for Java's. */
static const char *find_jna_line(json_t *lines, const char *key)
{
    static const char *const dispatchers[] = {"[libffi",  "ffi_", "[libjnidispatch",
                                              "[libjffi", "[jna", NULL};
    size_t length = strlen(key) - strlen(JAVA_FRAMES);
    const char *line;
    json_t *allowed;

    if (strcmp(key + length, JAVA_FRAMES) != 0)
        return NULL;
    json_object_foreach (lines, line, allowed)
        if (strncmp(line, key, length) == 0 && text_starts_with_any(line + length, dispatchers) &&
            !strchr(line, '{'))
            return line;
    return NULL;
}

char *baseline_key_first_format(json_t *lines, json_t *finding, const char *type)
{
    char *key = make_key(finding, type, NULL, true);

    if (json_object_get(lines, key))
        return key;
    const char *line = find_jna_line(lines, key);
    free(key);
    return line ? must_format("%s", line) : NULL;
}

char *baseline_key_with_fault(json_t *finding, const char *type, json_t *fault)
{
    return make_key(finding, type, fault, false);
}

int baseline_key_failed_call(const char *key)
{
    const char *when = memmem(key, strcspn(key, ":"), " when ", strlen(" when "));

    if (!when)
        return -1;
    when += strlen(" when ");
    char *name = must_format("%.*s", (int)strcspn(when, " "), when);
    int call = names_find(NAMES(catalog_calls), name);
    free(name);
    return call;
}

static int choose_word(char **rest, struct names names, const char *what, const char **word,
                       struct problem *problem)
{
    int index = names_choose(names, what, *rest ? strsep(rest, " ") : "", problem);

    *word = index < 0 ? "" : names_at(names, (size_t)index);
    return index;
}

/* What may follow a finding's call: "when CALL fails". */
static int read_fault(char *rest, const char *call, const char **failed, struct problem *problem)
{
    if (strcmp(strsep(&rest, " "), "when") != 0)
        return problem_set(problem, "expected \":\" after %s", call);
    if (choose_word(&rest, NAMES(catalog_calls), "call", failed, problem) < 0)
        return -EINVAL;
    if (!rest || strcmp(rest, "fails") != 0)
        return problem_set(problem, "expected \"fails:\" after \"when %s\"", *failed);
    return 0;
}

char *baseline_key_parse(char *line, struct problem *problem)
{
    const char *type_name, *what = "", *call, *failed = NULL;
    char *head = strsep(&line, ":");

    if (!line) {
        problem_set(problem, "a baseline's line reads like \"leak cl.buffer clCreateBuffer: "
                             "load <- main (1)\"; --update-baseline writes them");
        return NULL;
    }
    head = collapse_spaces(head);
    int type = choose_word(&head, NAMES(finding_types), "finding", &type_name, problem);
    if (type < 0 ||
        ((type == FINDING_LEAK || type == FINDING_GROWTH) &&
         choose_word(&head, NAMES(catalog_kinds), "kind", &what, problem) < 0) ||
        (type == FINDING_MISUSE &&
         choose_word(&head, NAMES(misuse_names), "misuse", &what, problem) < 0) ||
        choose_word(&head, NAMES(catalog_calls), "call", &call, problem) < 0 ||
        (head && read_fault(head, call, &failed, problem) < 0))
        return NULL;
    if (failed)
        return collapse_spaces(
            must_format("%s %s %s when %s fails: %s", type_name, what, call, failed, line));
    return collapse_spaces(must_format("%s %s %s: %s", type_name, what, call, line));
}
