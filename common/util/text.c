#include "common/util/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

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
    int length = u8_uctomb((uint8_t *)out, character, LONGEST_CHARACTER);

    return length < 0 ? stpcpy(out, REPLACEMENT_CHARACTER) : out + length;
}

const char *text_find_invalid_utf8(const char *text)
{
    return (const char *)u8_check((const uint8_t *)text, strlen(text));
}
