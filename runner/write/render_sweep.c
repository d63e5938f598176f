#include "runner/write/render_sweep.h"

#include "common/util/quantity.h"
#include "runner/util/shell.h"
#include "runner/write/render.h"
#include "runner/write/render_stack.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_FINDINGS 50
#define MOST_UNREACHED 10
#define MOST_EVIDENCE 3
#define MOST_OTHER_POINTS 3
#define MOST_FAULT_FRAMES 8

void render_sweep_point(json_t *report, json_t *run)
{
    if (get_number(run, MEMBER(passes)) > 1)
        print("pass %" PRIu64 " of %" PRIu64 " of ", get_number(run, MEMBER(pass)),
              get_number(run, MEMBER(passes)));
    print("%s in ", get_text(run, MEMBER(call)));
    render_frame(get_value(run, MEMBER(frame)));
    if (size_of(get_value(report, MEMBER(clean)), MEMBER(processes)) > 1)
        print(", in %.100s", get_text(run, MEMBER(process)));
    if (get_number(run, MEMBER(turn)))
        print(" (occurrence %" PRIu64 ")", get_number(run, MEMBER(turn)));
}

static json_t *run_of(json_t *report, const json_t *point)
{
    FOR_EACH_JSON (run, get_value(report, MEMBER(runs)))
        if (json_equal(get_value(run, MEMBER(point)), point))
            return run;
    return NULL;
}

static void render_replay(json_t *owner)
{
    char *line = shell_line(get_value(owner, MEMBER(replay)));

    print("  replay: %s\n", line);
    free(line);
}

static void render_trigger(json_t *report, json_t *finding)
{
    json_t *fault = get_value(finding, MEMBER(fault)), *points = get_value(finding, MEMBER(points));
    json_t *first = run_of(report, json_array_get(points, 0));

    print("  when %s fails with %s", get_text(fault, MEMBER(call)), get_text(fault, MEMBER(error)));
    if (get_number(first, MEMBER(passes)) > 1)
        print(", in pass %" PRIu64 " of %" PRIu64, get_number(first, MEMBER(pass)),
              get_number(first, MEMBER(passes)));
    if (size_of(get_value(report, MEMBER(clean)), MEMBER(processes)) > 1)
        print(", in %.100s", get_text(fault, MEMBER(process)));
    print("\n");
    render_stack(get_value(fault, MEMBER(stack)), 4, MOST_FAULT_FRAMES);
    for (size_t i = 1; i < json_array_size(points) && i <= MOST_OTHER_POINTS; i++) {
        print("  or ");
        render_sweep_point(report, run_of(report, json_array_get(points, i)));
        print("\n");
    }
    if (json_array_size(points) > MOST_OTHER_POINTS + 1)
        print("  or any of %zu more\n", json_array_size(points) - MOST_OTHER_POINTS - 1);
}

void render_sweep_finding(json_t *report, json_t *finding)
{
    FOR_EACH_JSON (entry, get_value(finding, MEMBER(evidence)))
        if (entry_index < MOST_EVIDENCE)
            render_choose(get_text(finding, MEMBER(type)))(report, entry);
    if (size_of(finding, MEMBER(evidence)) > MOST_EVIDENCE)
        print("  ... and %zu more sites\n", size_of(finding, MEMBER(evidence)) - MOST_EVIDENCE);
    render_trigger(report, finding);
    render_replay(finding);
}

static void render_unreached(json_t *report)
{
    size_t count = 0;

    FOR_EACH_JSON (run, get_value(report, MEMBER(runs))) {
        if (!has_text(run, MEMBER(outcome), "not_reached") || count++ >= MOST_UNREACHED)
            continue;
        print_heading(YELLOW, "NOT REACHED");
        render_sweep_point(report, run);
        print("\n");
    }
    render_rest(count, MOST_UNREACHED, MEMBER(runs));
}

static void render_search(json_t *report)
{
    json_t *search = get_value(report, MEMBER(memory_search));
    json_t *below = get_value(search, MEMBER(below));

    if (!size_of(below, MEMBER(reasons)))
        return;
    print("With one byte less:\n");
    FOR_EACH_JSON (shortage, get_value(below, MEMBER(out_of_memory)))
        if (!shortage_index)
            render_choose("out_of_memory")(below, shortage);
    render_texts(below, MEMBER(reasons), RED, "FAILED");
    render_replay(below);
}

void render_sweep_details(json_t *report)
{
    json_t *clean = get_value(report, MEMBER(clean));

    if (!has_passed(clean)) {
        print("With no fault:\n");
        render_details(clean);
        print("\n");
    } else {
        render_caveats(clean);
    }
    FOR_EACH_JSON (finding, get_value(report, MEMBER(findings))) {
        if (finding_index == MOST_FINDINGS) {
            render_rest(size_of(report, MEMBER(findings)), MOST_FINDINGS, MEMBER(findings));
            break;
        }
        render_sweep_finding(report, finding);
        print("\n");
    }
    render_unreached(report);
    render_search(report);
    render_texts(report, MEMBER(stale_baseline), YELLOW, "IN THE BASELINE BUT GONE");
    render_texts(report, MEMBER(warnings), YELLOW, "WARNING");
    render_texts(report, MEMBER(errors), RED, "ERROR");
}

static void render_filtered_runs(json_t *report, struct member key, const char *how)
{
    uint64_t count = 0;

    FOR_EACH_JSON (run, get_value(report, MEMBER(runs)))
        count += get_number(run, key) > 0;
    if (count)
        print("; %" PRIu64 " %s findings %s", count, count == 1 ? "has" : "have", how);
}

void render_sweep_summary(json_t *report)
{
    json_t *shard = get_value(report, MEMBER(shard));
    uint64_t points = get_number(report, MEMBER(points));
    uint64_t smallest = get_number(get_value(report, MEMBER(memory_search)), MEMBER(smallest));

    FOR_EACH_JSON (reason, get_value(report, MEMBER(reasons)))
        print("%s; ", string_of(reason));
    if (smallest) {
        print("the smallest card that passes has %s: --device-memory %" PRIu64 "\n",
              quantity_size_text(smallest).text, smallest);
        return;
    }
    if (has_passed(report))
        print("no findings; ");
    print("%" PRIu64 " point%s swept", points, plural(points, "s"));
    if (points < get_number(report, MEMBER(planned)))
        print(", of %" PRIu64, get_number(report, MEMBER(planned)));
    if (json_is_object(shard))
        print(", in shard %" PRIu64 "/%" PRIu64, get_number(shard, MEMBER(index)),
              get_number(shard, MEMBER(count)));
    if (get_flag(report, MEMBER(allow_unreached)) && get_number(report, MEMBER(unreached)))
        print("; %" PRIu64 " not reached", get_number(report, MEMBER(unreached)));
    render_filtered_runs(report, MEMBER(suppressed), "that are suppressed");
    render_filtered_runs(report, MEMBER(known), "in the baseline");
    render_filtered_runs(report, MEMBER(exit_leaks), "that --allow-exit-leaks excuses");
    print("\n");
}
