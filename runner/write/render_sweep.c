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
    if (get_number(run, "passes") > 1)
        print("pass %" PRIu64 " of %" PRIu64 " of ", get_number(run, "pass"),
              get_number(run, "passes"));
    print("%s in ", get_text(run, "call"));
    render_frame(json_object_get(run, "frame"));
    if (size_of(json_object_get(report, "clean"), "processes") > 1)
        print(", in %.100s", get_text(run, "process"));
    if (get_number(run, "turn"))
        print(" (occurrence %" PRIu64 ")", get_number(run, "turn"));
}

static json_t *run_of(json_t *report, const json_t *point)
{
    FOR_EACH_JSON (run, json_object_get(report, "runs"))
        if (json_equal(json_object_get(run, "point"), point))
            return run;
    return NULL;
}

static void render_replay(json_t *owner)
{
    char *line = shell_line(json_object_get(owner, "replay"));

    print("  replay: %s\n", line);
    free(line);
}

static void render_trigger(json_t *report, json_t *finding)
{
    json_t *fault = json_object_get(finding, "fault"), *points = json_object_get(finding, "points");
    json_t *first = run_of(report, json_array_get(points, 0));

    print("  when %s fails with %s", get_text(fault, "call"), get_text(fault, "error"));
    if (get_number(first, "passes") > 1)
        print(", in pass %" PRIu64 " of %" PRIu64, get_number(first, "pass"),
              get_number(first, "passes"));
    if (size_of(json_object_get(report, "clean"), "processes") > 1)
        print(", in %.100s", get_text(fault, "process"));
    print("\n");
    render_stack(json_object_get(fault, "stack"), 4, MOST_FAULT_FRAMES);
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
    FOR_EACH_JSON (entry, json_object_get(finding, "evidence"))
        if (entry_index < MOST_EVIDENCE)
            render_choose(get_text(finding, "type"))(report, entry);
    if (size_of(finding, "evidence") > MOST_EVIDENCE)
        print("  ... and %zu more sites\n", size_of(finding, "evidence") - MOST_EVIDENCE);
    render_trigger(report, finding);
    render_replay(finding);
}

static void render_unreached(json_t *report)
{
    size_t count = 0;

    FOR_EACH_JSON (run, json_object_get(report, "runs")) {
        if (!has_text(run, "outcome", "not_reached") || count++ >= MOST_UNREACHED)
            continue;
        print_heading(YELLOW, "NOT REACHED");
        render_sweep_point(report, run);
        print("\n");
    }
    if (count > MOST_UNREACHED)
        print("... and %zu more under \"runs\" in the --json report\n", count - MOST_UNREACHED);
}

static void render_search(json_t *report)
{
    json_t *search = json_object_get(report, "memory_search");
    json_t *below = json_object_get(search, "below");

    if (!size_of(below, "reasons"))
        return;
    print("With one byte less:\n");
    FOR_EACH_JSON (shortage, json_object_get(below, "out_of_memory"))
        if (!shortage_index)
            render_choose("out_of_memory")(below, shortage);
    render_texts(below, "reasons", RED, "FAILED");
    render_replay(below);
}

void render_sweep_details(json_t *report)
{
    json_t *clean = json_object_get(report, "clean");

    if (!has_passed(clean)) {
        print("With no fault:\n");
        render_details(clean);
        print("\n");
    }
    FOR_EACH_JSON (finding, json_object_get(report, "findings")) {
        if (finding_index == MOST_FINDINGS) {
            print("... and %zu more under \"findings\" in the --json report\n",
                  size_of(report, "findings") - MOST_FINDINGS);
            break;
        }
        render_sweep_finding(report, finding);
        print("\n");
    }
    render_unreached(report);
    render_search(report);
    render_texts(report, "stale_baseline", YELLOW, "IN THE BASELINE BUT GONE");
    render_texts(report, "warnings", YELLOW, "WARNING");
    render_texts(report, "errors", RED, "ERROR");
}

static void render_excused(json_t *report, const char *key, const char *how)
{
    uint64_t count = 0;

    FOR_EACH_JSON (run, json_object_get(report, "runs"))
        count += get_number(run, key) > 0;
    if (count)
        print("; %" PRIu64 " %s findings %s", count, count == 1 ? "has" : "have", how);
}

void render_sweep_summary(json_t *report)
{
    json_t *shard = json_object_get(report, "shard");
    uint64_t points = get_number(report, "points");
    uint64_t smallest = get_number(json_object_get(report, "memory_search"), "smallest");

    FOR_EACH_JSON (reason, json_object_get(report, "reasons"))
        print("%s; ", string_of(reason));
    if (smallest) {
        print("the smallest card that passes has %s: --device-memory %" PRIu64 "\n",
              quantity_size_text(smallest).text, smallest);
        return;
    }
    if (has_passed(report))
        print("no findings; ");
    print("%" PRIu64 " point%s swept", points, plural(points, "s"));
    if (points < get_number(report, "planned"))
        print(", of %" PRIu64, get_number(report, "planned"));
    if (json_is_object(shard))
        print(", in shard %" PRIu64 "/%" PRIu64, get_number(shard, "index"),
              get_number(shard, "count"));
    if (get_flag(report, "allow_unreached") && get_number(report, "unreached"))
        print("; %" PRIu64 " not reached", get_number(report, "unreached"));
    render_excused(report, "suppressed", "that are suppressed");
    render_excused(report, "known", "in the baseline");
    render_excused(report, "exit_leaks", "that --allow-exit-leaks excuses");
    print("\n");
}
