/* Suppressions, "TYPE:PATTERN" with LeakSanitizer's pattern syntax. No locking. */
#pragma once

#include "common/util/text.h"

enum finding_type {
    FINDING_LEAK,
    FINDING_MISUSE,
    FINDING_UNSUPPORTED,
    FINDING_GROWTH,
    FINDING_CRASH,
    FINDING_HANG,
    FINDING_TYPE_COUNT
};

/* As suppressions and baselines spell them. */
extern const char *const finding_types[FINDING_TYPE_COUNT];

/* Checks the text, and adds it to the list in its standard spelling. Changes `text`. */
int suppression_add(struct text_list *list, char *text, struct problem *problem);
int suppression_add_file(struct text_list *list, const char *path, struct problem *problem);

/* The pattern, if the suppression is of this type, such as "leak". */
const char *suppression_pattern(const char *suppression, const char *type);

/* A pattern matches any part of the name; `*` is any text, and `^` and `$` are the two ends. */
bool suppression_matches(const char *pattern, const char *name);
