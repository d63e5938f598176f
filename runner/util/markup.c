#include "runner/util/markup.h"

#include "common/util/text.h"
#include "runner/util/json.h"

void markup_put(FILE *out, const char *text)
{
    json_t *repaired = text_value(text);

    for (const char *at = string_of(repaired); *at; at++) {
        bool is_noncharacter = at[0] == '\xef' && at[1] == '\xbf' && (unsigned char)at[2] >= 0xbe;
        const char *entity = *at == '<'    ? "&lt;"
                             : *at == '>'  ? "&gt;"
                             : *at == '&'  ? "&amp;"
                             : *at == '"'  ? "&quot;"
                             : *at == '\'' ? "&#39;"
                                           : NULL;
        if (entity)
            fputs(entity, out);
        else if (is_noncharacter || ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t'))
            fputs(REPLACEMENT_CHARACTER, out);
        else
            fputc(*at, out);
        at += is_noncharacter ? 2 : 0;
    }
    json_decref(repaired);
}

void markup_wrap(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    markup_put(out, text);
    fputs(after, out);
}
