#include "runner/util/print.h"

#include "runner/read/scripts.h"
#include "runner/util/demangle.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_WHOLE_NAME 60
#define WIDEST_NAME_COLUMN 48

static FILE *capture;

char *print_to_text(void (*render)(json_t *, json_t *), json_t *report, json_t *entry)
{
    char *text = NULL;
    size_t size;

    capture = must_have(open_memstream(&text, &size));
    render(report, entry);
    must_hold(fclose(capture) == 0);
    capture = NULL;
    return text;
}

void print_disarm(char *text)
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
    must_hold(length >= 0);
    bool ends_line = format[strlen(format) - 1] == '\n';
    for (int i = 0; i < length - ends_line; i++)
        if ((unsigned char)text[i] < ' ' || text[i] == '\x7f')
            text[i] = ' ';
    if (!capture)
        print_disarm(text);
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
    else if (!*get_text(frame, "offset") && *get_text(frame, "file"))
        print("%s", get_text(frame, "file"));
    else if (*get_text(frame, "module"))
        print("%s+%s", get_text(frame, "module"), get_text(frame, "offset"));
    else
        print("in no module");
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

json_t *print_telling_frame(json_t *stack)
{
    FOR_EACH_JSON (frame, stack)
        if (scripts_is_own(frame))
            return frame;
    return json_array_get(stack, 0);
}

struct shown {
    size_t head;       /* the frames before this one */
    size_t first, end; /* and these, which are a Python program's own */
};

/* What lies beyond a Python program's own frames is its launcher or its test runner. */
static struct shown choose_frames(json_t *stack, size_t most_frames)
{
    size_t depth = json_array_size(stack);
    struct shown shown = {.first = depth};

    FOR_EACH_JSON (frame, stack) {
        if (scripts_is_own(frame))
            shown.first = min_u64(shown.first, frame_index);
        if (scripts_is_own(frame) && frame_index < shown.first + most_frames / 2)
            shown.end = frame_index + 1;
    }
    if (!shown.end)
        return (struct shown){.head = depth > most_frames + 1 ? most_frames : depth};
    shown.head = shown.first > most_frames / 2 + 1 ? most_frames / 2 : shown.first;
    return shown;
}

static bool is_shown(struct shown shown, size_t index)
{
    return index < shown.head || (index >= shown.first && index < shown.end);
}

void print_stack(json_t *stack, int indent, size_t most_frames)
{
    struct shown shown = choose_frames(stack, most_frames);
    size_t width = 0, left_out = 0;

    FOR_EACH_JSON (frame, stack) {
        char *name = short_name(frame);
        if (is_shown(shown, frame_index) && strlen(name) <= WIDEST_NAME_COLUMN)
            width = max_u64(width, strlen(name));
        free(name);
    }
    for (size_t i = 0, depth = json_array_size(stack); i <= depth; i++) {
        if (i < depth && !is_shown(shown, i)) {
            left_out++;
            continue;
        }
        if (left_out)
            print("%*s... %zu more frame%s\n", indent, "", left_out, plural(left_out, "s"));
        left_out = 0;
        if (i == depth)
            break;
        char *name = short_name(json_array_get(stack, i));
        print("%*s#%-*zu %-*s  ", indent, "", max_u64(shown.head, shown.end) > 10 ? 2 : 1, i,
              (int)width, name);
        print_place(json_array_get(stack, i));
        print("\n");
        free(name);
    }
}
