#include "runner/util/shell.h"

#include "common/util/text.h"

#include <stdlib.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_%"

static void put_word(FILE *line, const char *word)
{
    bool needs_escapes = text_find_invalid_utf8(word) || strstr(word, "##[");

    for (const char *at = word; *at; at++)
        needs_escapes |= (unsigned char)*at < ' ' || *at == '\x7f';
    if (*word && !word[strspn(word, PLAIN)]) {
        fputs(word, line);
        return;
    }
    fputs(needs_escapes ? "$'" : "'", line);
    for (const char *at = word; *at; at++)
        if (needs_escapes && !strchr(PLAIN, *at))
            fprintf(line, "\\%03o", (unsigned char)*at);
        else if (*at == '\'')
            fputs("'\\''", line);
        else
            fputc(*at, line);
    fputc('\'', line);
}

char *shell_line(const json_t *words)
{
    char *text = NULL;
    size_t size;
    FILE *line = must_have(open_memstream(&text, &size));

    for (size_t i = 0; i < json_array_size(words); i++) {
        fputs(i ? " " : "", line);
        put_word(line, string_of(json_array_get(words, i)));
    }
    must_succeed(fclose(line) == 0);
    return text;
}

json_t *shell_command(char *const *words)
{
    json_t *list = json_array();
    bool fits = true;

    for (; *words; words++) {
        fits &= !text_find_invalid_utf8(*words);
        json_array_append_new(list, json_string_nocheck(*words));
    }
    if (fits)
        return list;
    char *line = shell_line(list);
    json_decref(list);
    list = json_pack("[sss+]", "bash", "-c", "exec ", line);
    free(line);
    return list;
}
