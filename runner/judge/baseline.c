#include "runner/judge/baseline.h"

#include "common/util/quantity.h"
#include "common/util/text.h"
#include "common/util/textfile.h"
#include "runner/judge/baseline_key.h"
#include "runner/judge/findings.h"
#include "runner/read/account.h"
#include "runner/util/output.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_MARK "# decoygpu baseline, format 2"
#define LARGEST_FILE ((size_t)64 << 20)

static json_t *new_baseline(void)
{
    return OBJECT_OF({MEMBER(known), json_object()});
}

json_t *baseline_lines(const json_t *baseline)
{
    return get_value(baseline, MEMBER(known));
}

bool baseline_is_first_format(const json_t *baseline)
{
    return get_flag(baseline, MEMBER(first));
}

/* Takes "(3)" or "(*)" off the end of the line. */
static int cut_allowance(char *line, uint64_t *allowed, struct problem *problem)
{
    char *open = strrchr(line, '('), *last = line + strlen(line) - 1;
    char *number = open ? open + 1 + strspn(open + 1, " ") : NULL;

    *allowed = BASELINE_ANY_NUMBER;
    if (!open || *last != ')' || (*number != '*' && !isdigit((unsigned char)*number)))
        return 0;
    *open = *last = '\0';
    return *number == '*' ? 0 : quantity_count(number, 0, BASELINE_ANY_NUMBER, allowed, problem);
}

static int read_entry(void *lines, char *line, struct problem *problem)
{
    uint64_t allowed;
    char *text =
        cut_allowance(line, &allowed, problem) < 0 ? NULL : baseline_key_parse(line, problem);

    if (!text)
        return -EINVAL;
    json_t *key = text_value(text);
    table_add_number(lines, json_string_value(key), allowed);
    json_decref(key);
    free(text);
    return 0;
}

json_t *baseline_read(const char *path, struct problem *problem)
{
    json_t *baseline = new_baseline();
    char *text = textfile_read_lines(path, read_entry, baseline_lines(baseline), problem) < 0
                     ? NULL
                     : textfile_read(path, LARGEST_FILE, problem);

    if (!text) {
        json_decref(baseline);
        return NULL;
    }
    set_value(baseline, MEMBER(first), json_boolean(!strstr(text, FORMAT_MARK)));
    free(text);
    return baseline;
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool write_entries(FILE *file, void *lines)
{
    const char **keys = must_have(calloc(json_object_size(lines) + 1, sizeof *keys)), *key;
    size_t count = 0;
    json_t *allowed;

    json_object_foreach (lines, key, allowed)
        keys[count++] = key;
    qsort(keys, count, sizeof *keys, by_text);
    fputs(FORMAT_MARK ": known findings, and how many of each are allowed; (*) allows any.\n",
          file);
    for (size_t i = 0; i < count; i++)
        if (table_get_number(lines, keys[i]) == BASELINE_ANY_NUMBER)
            fprintf(file, "%s (*)\n", keys[i]);
        else
            fprintf(file, "%s (%" PRIu64 ")\n", keys[i], table_get_number(lines, keys[i]));
    free(keys);
    return true;
}

int baseline_write(json_t *baseline, const char *path, struct problem *problem)
{
    return output_write(path, write_entries, baseline_lines(baseline), problem);
}

char *baseline_find_key(const json_t *baseline, json_t *finding, const char *type)
{
    char *key = baseline_key(finding, type);

    if (!baseline_is_first_format(baseline) || json_object_get(baseline_lines(baseline), key))
        return key;
    char *former = baseline_key_first_format(baseline_lines(baseline), finding, type);
    if (!former)
        return key;
    free(key);
    return former;
}

struct comparing {
    const json_t *baseline;
    json_t *found, *report;
};

static void visit_with_known(json_t *report, finding_visitor *visit, struct comparing *comparing)
{
    findings_visit(report, visit, comparing);
    FOR_EACH_JSON (finding, get_value(report, MEMBER(known)))
        if (!finding_is_indirect(finding))
            visit(finding, get_text(finding, MEMBER(finding)), comparing);
}

static void count_finding(json_t *finding, const char *type, void *context)
{
    const struct comparing *comparing = context;
    char *key = baseline_find_key(comparing->baseline, finding, type);

    table_add_number(comparing->found, key, get_number(finding, MEMBER(count)));
    free(key);
}

json_t *baseline_count(const json_t *baseline, json_t *report)
{
    struct comparing comparing = {baseline, json_object(), report};

    visit_with_known(report, count_finding, &comparing);
    return comparing.found;
}

static void keep_open_ended(json_t *finding, const char *type, void *context)
{
    const struct comparing *comparing = context;
    char *old = baseline_find_key(comparing->baseline, finding, type);
    char *key = baseline_key(finding, type);

    if (table_get_number(baseline_lines(comparing->baseline), old) == BASELINE_ANY_NUMBER)
        table_set_number(comparing->found, key, BASELINE_ANY_NUMBER);
    free(old);
    free(key);
}

json_t *baseline_of(json_t *report, json_t *old)
{
    struct comparing comparing = {old, baseline_count(NULL, report), report};
    json_t *allowed;
    const char *key;

    visit_with_known(report, keep_open_ended, &comparing);
    json_object_foreach (baseline_lines(old), key, allowed)
        if (baseline_key_failed_call(key) >= 0)
            json_object_set(comparing.found, key, allowed);
    return OBJECT_OF({MEMBER(known), comparing.found});
}

static void warn_if_vague(json_t *report, json_t *finding, const char *type, const char *used)
{
    char *key = baseline_key(finding, type);

    if (strlen(used) < strlen(key))
        account_add_message(get_value(report, MEMBER(warnings)),
                            "the baseline is of the first format, whose lines leave out callers "
                            "below a library's frames; --update-baseline converts it");
    free(key);
}

static bool is_known(json_t *finding, const char *type, void *context)
{
    const struct comparing *comparing = context;

    if (finding_is_indirect(finding))
        return false;
    char *key = baseline_find_key(comparing->baseline, finding, type);
    uint64_t allowed = table_get_number(baseline_lines(comparing->baseline), key);
    bool known = table_get_number(comparing->found, key) <= allowed;
    if (allowed && !known)
        set_number(finding, MEMBER(baseline_allows), allowed);
    if (known && baseline_is_first_format(comparing->baseline))
        warn_if_vague(comparing->report, finding, type, key);
    free(key);
    return known;
}

void baseline_apply(json_t *baseline, json_t *report)
{
    struct comparing comparing = {baseline, baseline_count(baseline, report), report};
    const char *key;
    json_t *allowed;

    findings_move(report, MEMBER(known), is_known, &comparing);
    json_object_foreach (baseline_lines(baseline), key, allowed)
        if (!json_object_get(comparing.found, key) && baseline_key_failed_call(key) < 0)
            append_text(get_value(report, MEMBER(stale_baseline)), "%s", key);
    json_decref(comparing.found);
}
