#include "report/print.h"

#include "report/demangle.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_WHOLE_NAME 60
#define WIDEST_NAME_COLUMN 48

void print(const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    must_hold(length >= 0);
    bool ends_line = format[strlen(format) - 1] == '\n';
    for (int i = 0; i < length - ends_line; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == '\x7f')
            text[i] = ' ';
    fputs(text, stderr);
    free(text);
}

void print_coloured(enum colour colour, const char *word)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

    if ((!refusal || !*refusal) && (!terminal || strcmp(terminal, "dumb") != 0) &&
        isatty(STDERR_FILENO))
        fprintf(stderr, "\033[1;%dm%s\033[0m", (int)colour, word);
    else
        fputs(word, stderr);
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

static char *short_name(json_t *frame)
{
    const char *name = get_text(frame, "function");

    if (strlen(name) > LONGEST_WHOLE_NAME)
        return demangle_fold_templates(name);
    return must_print("%s", *name ? name : "??");
}

static void print_place(json_t *frame)
{
    if (get_number(frame, "line"))
        print("%s:%" PRIu64, get_text(frame, "file"), get_number(frame, "line"));
    else if (*get_text(frame, "module"))
        print("%s+%s", get_text(frame, "module"), get_text(frame, "offset"));
    else
        print("generated code");
}

void print_frame_briefly(json_t *frame)
{
    char *name = short_name(frame);

    if (frame) {
        print("%s (", name);
        print_place(frame);
        print(")");
    } else {
        print("elsewhere");
    }
    free(name);
}

void print_stack(json_t *stack, int indent, size_t most_frames)
{
    size_t depth = json_array_size(stack), width = 0;
    size_t shown = depth > most_frames + 1 ? most_frames : depth;

    for (size_t i = 0; i < shown; i++) {
        char *name = short_name(json_array_get(stack, i));
        if (strlen(name) <= WIDEST_NAME_COLUMN)
            width = greater(width, strlen(name));
        free(name);
    }
    for (size_t i = 0; i < shown; i++) {
        char *name = short_name(json_array_get(stack, i));
        print("%*s#%-*zu %-*s  ", indent, "", shown > 10 ? 2 : 1, i, (int)width, name);
        print_place(json_array_get(stack, i));
        print("\n");
        free(name);
    }
    if (shown < depth)
        print("%*s... %zu more frames\n", indent, "", depth - shown);
}
