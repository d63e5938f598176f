#include "runner/write/render_reach.h"

#include "runner/util/demangle.h"
#include "runner/util/print.h"

static void render_name(json_t *keeper, struct member key)
{
    char *name = demangle_fold_templates(get_text(keeper, key));

    print("%s", name);
    free(name);
}

static void render_local(json_t *keeper)
{
    bool has_function = *get_text(keeper, MEMBER(function));

    if (*get_text(keeper, MEMBER(name)))
        print("the local %s, in ", get_text(keeper, MEMBER(name)));
    print("a live frame of ");
    render_name(keeper, has_function ? MEMBER(function) : MEMBER(module));
}

static void render_variable(json_t *keeper, const char *what)
{
    if (!*get_text(keeper, MEMBER(name))) {
        print("the %s at %s+%s", what, get_text(keeper, MEMBER(module)),
              get_text(keeper, MEMBER(offset)));
        return;
    }
    print("the %s ", what);
    render_name(keeper, MEMBER(name));
    print(" in %s", get_text(keeper, MEMBER(module)));
}

void render_reach(json_t *leak)
{
    json_t *keeper = get_value(leak, MEMBER(kept_by));

    if (json_is_false(get_value(leak, MEMBER(reachable))))
        print("  lost: %s\n", *get_text(leak, MEMBER(note)) ? get_text(leak, MEMBER(note))
                                                            : "nothing refers to it any more");
    if (!get_flag(leak, MEMBER(reachable)))
        return;
    print("  kept by ");
    if (has_text(keeper, MEMBER(type), "stack"))
        render_local(keeper);
    else if (has_text(keeper, MEMBER(type), "python"))
        print("a Python object");
    else if (has_text(keeper, MEMBER(type), "thread_key"))
        print("a pthread key");
    else
        render_variable(keeper,
                        has_text(keeper, MEMBER(type), "global") ? "global" : "thread-local");
    print("\n");
}

void render_reach_hint(json_t *report)
{
    if (!get_flag(report, MEMBER(only_kept)))
        return;
    print_heading(YELLOW, "NOTE");
    print("the program could still reach all of these objects, so `--leaks lost` would pass\n");
}
