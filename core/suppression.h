/* Suppressions, "TYPE:PATTERN" with LeakSanitizer's pattern syntax. No locking. */
#pragma once

#include "core/text.h"

/* Checks the text, and adds it to the list in its standard spelling. Changes `text`. */
int suppression_add(struct text_list *list, char *text, struct problem *problem);
int suppression_add_file(struct text_list *list, const char *path, struct problem *problem);

/* The pattern, if the suppression is of this type, such as "leak". */
const char *suppression_pattern(const char *suppression, const char *type);

/* A pattern matches any part of the name; `*` is any text, and `^` and `$` are the two ends. */
bool suppression_matches(const char *pattern, const char *name);
