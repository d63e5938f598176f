#include "runner/write/render_stack.h"

#include "runner/read/python_frames.h"
#include "runner/util/demangle.h"
#include "runner/util/print.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_WHOLE_NAME 60
#define WIDEST_NAME_COLUMN 48

static char *short_name(json_t *frame)
{
    const char *name = get_text(frame, MEMBER(function));

    if (strlen(name) > LONGEST_WHOLE_NAME)
        return demangle_fold_templates(name);
    return must_format("%s", *name ? name : "??");
}

static void print_place(json_t *frame)
{
    if (get_number(frame, MEMBER(line)))
        print("%s:%" PRIu64, get_text(frame, MEMBER(file)), get_number(frame, MEMBER(line)));
    else if (!*get_text(frame, MEMBER(offset)) && *get_text(frame, MEMBER(file)))
        print("%s", get_text(frame, MEMBER(file)));
    else if (*get_text(frame, MEMBER(module)))
        print("%s+%s", get_text(frame, MEMBER(module)), get_text(frame, MEMBER(offset)));
    else
        print("in no module");
}

void render_frame(json_t *frame)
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

struct shown {
    size_t head;       /* how many of the innermost frames are shown */
    size_t first, end; /* a further range that is shown: user code in Python */
};

/* Outside a Python program's user code lies only its launcher or its test runner, which is left
 * out. */
static struct shown choose_frames(json_t *stack, size_t most_frames)
{
    size_t depth = json_array_size(stack);
    struct shown shown = {.first = depth};

    FOR_EACH_JSON (frame, stack) {
        if (python_frame_is_user_code(frame))
            shown.first = min_u64(shown.first, frame_index);
        if (python_frame_is_user_code(frame) && frame_index < shown.first + most_frames / 2)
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

void render_stack(json_t *stack, int indent, size_t most_frames)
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
