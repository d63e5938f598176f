#include "common/scenario/suppression.h"

#include "common/util/names.h"
#include "common/util/textfile.h"

#include <ctype.h>
#include <string.h>

const char *const finding_types[FINDING_TYPE_COUNT] = {"leak",   "misuse", "unsupported",
                                                       "growth", "crash",  "hang"};

int suppression_add(struct text_list *list, char *text, struct problem *problem)
{
    char *pattern = text;
    const char *type_name = text_trim(strsep(&pattern, ":"));

    if (!pattern)
        return problem_set(problem, "a suppression is TYPE:PATTERN; did you mean \"leak:%s\"?",
                           type_name);
    int type = names_choose(NAMES(finding_types), "suppression type", type_name, problem);
    if (type < 0)
        return type;
    pattern = text_trim(pattern);
    if (!*pattern)
        return problem_set(problem, "the pattern is empty; \"%s:*\" would match everything",
                           finding_types[type]);
    return text_list_add(list, problem, "%s:%s", finding_types[type], pattern);
}

static int read_line(void *list, char *line, struct problem *problem)
{
    char *comment = line;

    do
        comment = strchrnul(comment + 1, '#');
    while (*comment && !isblank((unsigned char)comment[-1])); /* a lambda's name has a '#' too */
    *comment = '\0';
    return suppression_add(list, line, problem);
}

int suppression_add_file(struct text_list *list, const char *path, struct problem *problem)
{
    return textfile_read_lines(path, read_line, list, problem);
}

const char *suppression_pattern(const char *suppression, const char *type)
{
    size_t length = strlen(type);
    return strncmp(suppression, type, length) == 0 && suppression[length] == ':'
               ? suppression + length + 1
               : NULL;
}

bool suppression_matches(const char *pattern, const char *name)
{
    bool anchored = *pattern == '^';

    if (!name || !*name)
        return false;
    for (pattern += anchored;; pattern++, anchored = false) {
        size_t length = strcspn(pattern, "*$"), left = strlen(name);
        if (length > left)
            return false;
        if (pattern[length] == '$')
            return (!anchored || length == left) &&
                   memcmp(name + left - length, pattern, length) == 0;
        const char *found = memmem(name, anchored ? length : left, pattern, length);
        if (!found)
            return false;
        name = found + length;
        pattern += length;
        if (!*pattern)
            return true;
    }
}
