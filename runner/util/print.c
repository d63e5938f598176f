#include "runner/util/print.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *capture;

char *print_to_text(void (*render)(json_t *, json_t *), json_t *report, json_t *entry)
{
    char *text = NULL;
    size_t size;
    FILE *outer = capture;

    capture = must_have(open_memstream(&text, &size));
    render(report, entry);
    must_succeed(fclose(capture) == 0);
    capture = outer;
    return text;
}

void print_escape_ci_commands(char *text)
{
    for (char *at = text; (at = strstr(at, "##["));)
        at[2] = '(';
}

void print(const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    must_succeed(length >= 0);
    bool ends_line = format[strlen(format) - 1] == '\n';
    for (int i = 0; i < length - ends_line; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == '\x7f')
            text[i] = ' ';
    if (!capture)
        print_escape_ci_commands(text);
    fputs(text, capture ? capture : stderr);
    free(text);
}

bool print_has_terminal(void)
{
    const char *terminal = getenv("TERM");
    return (!terminal || strcmp(terminal, "dumb") != 0) && isatty(STDERR_FILENO);
}

void print_coloured(enum colour colour, const char *word)
{
    const char *refusal = getenv("NO_COLOR");

    if (!capture && (!refusal || !*refusal) && print_has_terminal())
        fprintf(stderr, "\033[1;%dm%s\033[0m", (int)colour, word);
    else
        fputs(word, capture ? capture : stderr);
}

void print_heading(enum colour colour, const char *word)
{
    print_coloured(colour, word);
    print("  ");
}

void print_verdict(bool passed)
{
    print_coloured(passed ? GREEN : RED, passed ? "decoygpu: PASS" : "decoygpu: FAIL");
}

int print_failure(const char *message)
{
    print_verdict(false);
    print(": %s\n", message);
    return STATUS_ERROR;
}
