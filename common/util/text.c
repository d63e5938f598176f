#include "common/util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

int text_list_add(struct text_list *list, struct problem *problem, const char *format, ...)
{
    char **items = realloc(list->items, (list->count + 2) * sizeof *items);
    char *item;
    va_list arguments;

    if (!items)
        return problem_no_memory(problem);
    list->items = items;
    items[list->count] = NULL;
    va_start(arguments, format);
    int length = vasprintf(&item, format, arguments);
    va_end(arguments);
    if (length < 0)
        return problem_no_memory(problem);
    items[list->count++] = item;
    items[list->count] = NULL;
    return 0;
}

void text_list_clear(struct text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct text_list){0};
}

/* Returns where the word ended, or NULL inside a quote. */
static const char *take_word(const char *at, char *word)
{
    int quote = 0;

    for (; *at && (quote || !strchr(SPACES, *at)); at++) {
        if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = (unsigned char)*at;
        else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\", at[1]))))
            *word++ = *++at;
        else
            *word++ = *at;
    }
    *word = '\0';
    return quote ? NULL : at;
}

int text_split_words(struct text_list *list, const char *line, struct problem *problem)
{
    char *word = malloc(strlen(line) + 1);
    int result = 0;

    if (!word)
        return problem_no_memory(problem);
    for (const char *at = line + strspn(line, SPACES); *at && result == 0;
         at += strspn(at, SPACES)) {
        at = take_word(at, word);
        if (!at) {
            result = problem_set(problem, "a quote is not closed in: %s", line);
            break;
        }
        result = text_list_add(list, problem, "%s", word);
    }
    free(word);
    return result;
}

char *text_trim(char *text)
{
    text += strspn(text, SPACES);
    char *end = text + strlen(text);
    while (end > text && strchr(SPACES, end[-1]))
        end--;
    *end = '\0';
    return text;
}

int text_copy(char *field, size_t size, const char *text, struct problem *problem)
{
    size_t length = strlen(text);

    if (length >= size)
        return problem_set(problem, "\"%.40s...\" is too long; the limit is %zu bytes", text,
                           size - 1);
    memcpy(field, text, length + 1);
    return 0;
}

const char *text_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

size_t text_character_length(const char *text)
{
    const unsigned char *at = (const unsigned char *)text;
    size_t length = *at < 0x80 ? 1 : *at < 0xc2 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    unsigned least = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80;
    unsigned most = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;

    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (at[i] < least || at[i] > most)
            return 0;
    return *at > 0xf4 ? 0 : length;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !text_starts_with(text, *prefixes))
        prefixes++;
    return *prefixes;
}

char *text_put_character(char *out, uint32_t character)
{
    static const unsigned char leads[LONGEST_CHARACTER] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);

    *out++ = (char)(leads[more] | character >> 6 * more);
    while (more--)
        *out++ = (char)(0x80 | (character >> 6 * more & 0x3f));
    return out;
}
