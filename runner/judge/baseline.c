#include "runner/judge/baseline.h"

#include "api/catalog.h"
#include "common/format/misuse.h"
#include "common/scenario/suppression.h"
#include "common/util/names.h"
#include "common/util/quantity.h"
#include "common/util/textfile.h"
#include "runner/judge/findings.h"
#include "runner/read/python_frames.h"
#include "runner/util/demangle.h"
#include "runner/util/output.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define KEY_FRAMES 4
#define ANY_NUMBER INT64_MAX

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

/* A finding's line in the baseline: its type, call and top frames. In Python those frames are a
 * binding's, the same for every caller, so the user's own frames follow, each with its source line.
 */
static char *key_of(json_t *finding, const char *type)
{
    const char *what = get_text(finding, strcmp(type, "misuse") == 0 ? MEMBER(type) : MEMBER(kind));
    char *text = NULL;
    size_t size, user_frames = 0;
    FILE *key = must_have(open_memstream(&text, &size));

    fprintf(key, "%s %s %s:", type, what, get_text(finding, MEMBER(call)));
    FOR_EACH_JSON (frame, get_value(finding, MEMBER(stack))) {
        bool is_wanted = python_frame_is_user_code(frame) && user_frames++ < KEY_FRAMES;
        if (frame_index >= KEY_FRAMES && !is_wanted)
            continue;
        fputs(frame_index ? " <- " : " ", key);
        put_frame(key, frame);
    }
    must_succeed(fclose(key) == 0);
    return collapse_spaces(text);
}

/* Takes "(3)" or "(*)" off the end of the line. */
static int cut_allowance(char *line, uint64_t *allowed, struct problem *problem)
{
    char *open = strrchr(line, '('), *last = line + strlen(line) - 1;
    char *number = open ? open + 1 + strspn(open + 1, " ") : NULL;

    *allowed = ANY_NUMBER;
    if (!open || *last != ')' || (*number != '*' && !isdigit((unsigned char)*number)))
        return 0;
    *open = *last = '\0';
    return *number == '*' ? 0 : quantity_count(number, 0, ANY_NUMBER, allowed, problem);
}

static int choose_word(char **rest, struct names names, const char *what, const char **word,
                       struct problem *problem)
{
    int index = names_choose(names, what, *rest ? strsep(rest, " ") : "", problem);

    *word = index < 0 ? "" : names_at(names, (size_t)index);
    return index;
}

static int read_entry(void *baseline, char *line, struct problem *problem)
{
    const char *type_name, *what = "", *call;
    uint64_t allowed;

    if (cut_allowance(line, &allowed, problem) < 0)
        return -EINVAL;
    char *head = strsep(&line, ":");
    if (!line)
        return problem_set(problem, "a baseline's line reads like \"leak cl.buffer clCreateBuffer: "
                                    "load <- main (1)\"; --update-baseline writes them");
    head = collapse_spaces(head);
    int type = choose_word(&head, NAMES(finding_types), "finding", &type_name, problem);
    if (type < 0 ||
        ((type == FINDING_LEAK || type == FINDING_GROWTH) &&
         choose_word(&head, NAMES(catalog_kinds), "kind", &what, problem) < 0) ||
        (type == FINDING_MISUSE &&
         choose_word(&head, NAMES(misuse_names), "misuse", &what, problem) < 0) ||
        choose_word(&head, NAMES(catalog_calls), "call", &call, problem) < 0)
        return -EINVAL;
    if (head)
        return problem_set(problem, "expected \":\" after %s", call);
    char *text = must_format("%s %s %s: %s", type_name, what, call, line);
    json_t *key = text_value(collapse_spaces(text));
    table_add_number(baseline, json_string_value(key), allowed);
    json_decref(key);
    free(text);
    return 0;
}

json_t *baseline_read(const char *path, struct problem *problem)
{
    json_t *baseline = json_object();

    if (textfile_read_lines(path, read_entry, baseline, problem) == 0)
        return baseline;
    json_decref(baseline);
    return NULL;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool write_entries(FILE *file, void *baseline)
{
    const char **keys = must_have(calloc(json_object_size(baseline) + 1, sizeof *keys)), *key;
    size_t count = 0;
    json_t *allowed;

    json_object_foreach (baseline, key, allowed)
        keys[count++] = key;
    qsort(keys, count, sizeof *keys, by_text);
    fputs(
        "# decoygpu baseline: known findings, and how many of each are allowed; (*) allows any.\n",
        file);
    for (size_t i = 0; i < count; i++)
        if (table_get_number(baseline, keys[i]) == ANY_NUMBER)
            fprintf(file, "%s (*)\n", keys[i]);
        else
            fprintf(file, "%s (%" PRIu64 ")\n", keys[i], table_get_number(baseline, keys[i]));
    free(keys);
    return true;
}

int baseline_write(json_t *baseline, const char *path, struct problem *problem)
{
    return output_write(path, write_entries, baseline, problem);
}

static void count_finding(json_t *finding, const char *type, void *found)
{
    char *key = key_of(finding, type);

    table_add_number(found, key, get_number(finding, MEMBER(count)));
    free(key);
}

json_t *baseline_of(json_t *report, json_t *old)
{
    json_t *found = json_object();

    findings_visit(report, count_finding, found);
    FOR_EACH_JSON (finding, get_value(report, MEMBER(known)))
        if (!finding_is_indirect(finding))
            count_finding(finding, get_text(finding, MEMBER(finding)), found);
    baseline_keep_open_ended(found, old);
    return found;
}

void baseline_keep_open_ended(json_t *found, json_t *old)
{
    json_t *allowed;
    const char *key;

    json_object_foreach (old, key, allowed)
        if (json_integer_value(allowed) == ANY_NUMBER && json_object_get(found, key))
            json_object_set(found, key, allowed);
}

struct comparing {
    json_t *baseline, *found;
};

static bool is_known(json_t *finding, const char *type, void *context)
{
    const struct comparing *comparing = context;

    if (finding_is_indirect(finding))
        return false;
    char *key = key_of(finding, type);
    uint64_t allowed = table_get_number(comparing->baseline, key);
    bool known = table_get_number(comparing->found, key) <= allowed;
    if (allowed && !known)
        set_number(finding, MEMBER(baseline_allows), allowed);
    free(key);
    return known;
}

void baseline_apply(json_t *baseline, json_t *report)
{
    struct comparing comparing = {baseline, baseline_of(report, NULL)};
    const char *key;
    json_t *allowed;

    findings_move(report, MEMBER(known), is_known, &comparing);
    json_object_foreach (baseline, key, allowed)
        if (!json_object_get(comparing.found, key))
            append_text(get_value(report, MEMBER(stale_baseline)), "%s", key);
    json_decref(comparing.found);
}
