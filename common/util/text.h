/* Lists of strings, and the splitting and copying that fill them. No locking. */
#pragma once

#include "common/util/problem.h"

/* Owns its strings. A zeroed struct is empty; otherwise `items` ends with NULL, like argv. */
struct text_list {
    char **items;
    size_t count;
};

int text_list_add(struct text_list *list, struct problem *problem, const char *format, ...)
    PRINTF_LIKE(3, 4);
void text_list_clear(struct text_list *list);

/* Adds the words of a line, with a shell's quotes and backslashes but no expansion. */
int text_split_words(struct text_list *list, const char *line, struct problem *problem);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

/* Fails, rather than truncates, if the text does not fit. */
int text_copy(char *field, size_t size, const char *text, struct problem *problem);

/* What follows the last slash. */
const char *text_file_name(const char *path);

#define LONGEST_CHARACTER 4
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

/* Writes a code point as UTF-8, or U+FFFD for one that is no character. Returns the end. */
char *text_put_character(char *out, uint32_t character);

/* The first byte that starts no well-formed UTF-8 character, or NULL. */
const char *text_find_invalid_utf8(const char *text);

bool text_starts_with(const char *text, const char *prefix);

/* `prefixes` ends with NULL. */
bool text_starts_with_any(const char *text, const char *const *prefixes);
