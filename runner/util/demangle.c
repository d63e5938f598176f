#include "runner/util/demangle.h"

#include "common/util/text.h"
#include "runner/util/must.h"

#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

char *demangle(const char *symbol)
{
    static const char *const endings[] = {".cold",  ".constprop.", ".isra.", ".part.",
                                          ".llvm.", ".lto_priv.",  "@"};
    char *plain = must_have(strdup(symbol));

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        char *ending = strstr(plain, endings[i]);
        if (ending && ending != plain)
            *ending = '\0';
    }
    char *name = text_starts_with(plain, "_Z") ? cplus_demangle_v3(plain, DMGL_PARAMS) : NULL;
    if (!name)
        return plain;
    free(plain);
    return name;
}

/* How much of the text is a name whose brackets don't nest, such as "operator<<". */
static size_t atom_length(const char *text)
{
    static const char *const atoms[] = {"(anonymous namespace)", "operator()", "operator ", "->"};

    for (size_t i = 0; i < COUNT_OF(atoms); i++)
        if (text_starts_with(text, atoms[i]))
            return strlen(atoms[i]);
    if (text_starts_with(text, "operator"))
        return strlen("operator") + strspn(text + strlen("operator"), "<>=-");
    return 0;
}

/* Replaces each outermost bracketed part. */
static char *fold(const char *name, const char *brackets, const char *replacement)
{
    char *folded = must_have(malloc(strlen(name) * (strlen(replacement) + 1) + 1)), *end = folded;
    size_t depth = 0;

    while (*name) {
        size_t atom = atom_length(name);
        if (!atom && *name == brackets[0] && !depth++)
            end = stpcpy(end, replacement);
        if (!depth)
            end = mempcpy(end, name, max_u64(atom, 1));
        if (!atom && *name == brackets[1] && depth)
            depth--;
        name += max_u64(atom, 1);
    }
    *end = '\0';
    return folded;
}

char *demangle_fold_templates(const char *name)
{
    return fold(name, "<>", "<...>");
}

char *demangle_bare(const char *name)
{
    char *untemplated = fold(name, "<>", ""), *bare = fold(untemplated, "()", "\n");
    char *parameters = strrchr(bare, '\n'), *start = bare;

    free(untemplated);
    if (parameters)
        *parameters = '\0';
    for (char *at = bare; *at; at += max_u64(atom_length(at), 1)) {
        if (*at == ' ')
            start = at + 1;
        else if (*at == '\n')
            memmove(at, at + 1, strlen(at));
    }
    return memmove(bare, start, strlen(start) + 1);
}
