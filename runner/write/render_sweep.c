#include "runner/write/render_sweep.h"

#include "common/util/quantity.h"
#include "runner/read/sites.h"
#include "runner/util/shell.h"
#include "runner/write/finding_text.h"
#include "runner/write/render.h"
#include "runner/write/render_listing.h"
#include "runner/write/render_stack.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#define SCREEN_LINES 48
#define SCREEN_COLUMNS 100
#define BRIEF_LINES 2
#define FRAME_LINES 2 /* around the clean run's details */
#define MOST_FINDINGS 10
#define MOST_MESSAGES 3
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

static void render_with_evidence(json_t *report, json_t *finding, size_t most)
{
    size_t count = size_of(finding, MEMBER(evidence));

    FOR_EACH_JSON (entry, get_value(finding, MEMBER(evidence)))
        if (entry_index < most)
            render_choose(get_text(finding, MEMBER(type)))(report, entry);
    if (count > most)
        print("  ... and %zu more site%s\n", count - most, plural(count - most, "s"));
    render_trigger(report, finding);
    render_replay(finding);
}

void render_sweep_finding(json_t *report, json_t *finding)
{
    render_with_evidence(report, finding, MOST_EVIDENCE);
}

static void render_with_one_site(json_t *report, json_t *finding)
{
    render_with_evidence(report, finding, 1);
}

static size_t count_lines(entry_renderer *render, json_t *report, json_t *entry)
{
    char *text = print_to_text(render, report, entry);
    size_t count = 0;

    for (const char *at = text; (at = strchr(at, '\n')); at++)
        count++;
    free(text);
    return count;
}

/* "LEAK  cl.buffer in load (main.c:7)", with no line end. */
static void render_gist(const char *type, json_t *entry)
{
    static const struct member telling[] = {MEMBER(type), MEMBER(kind), MEMBER(signal)};
    char *word = must_format("%s", type);
    const char *what = "";

    for (char *at = word; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    for (size_t i = 0; !*what && i < COUNT_OF(telling); i++)
        what = get_text(entry, telling[i]);
    print_heading(RED, word);
    print("%s%sin ", what, *what ? " " : "");
    render_frame(site_user_frame(get_value(entry, MEMBER(stack))));
    free(word);
}

/* A long command is spelt out only once. */
static void render_briefly(json_t *finding, bool is_first)
{
    json_t *fault = get_value(finding, MEMBER(fault)), *words = get_value(finding, MEMBER(replay));
    char *line = shell_line(words);
    size_t rule = 0;

    render_gist(get_text(finding, MEMBER(type)),
                json_array_get(get_value(finding, MEMBER(evidence)), 0));
    print(" when %s fails\n", get_text(fault, MEMBER(call)));
    for (size_t i = 0;
         i < json_array_size(words) && strcmp(string_of(json_array_get(words, i)), "--") != 0; i++)
        if (strcmp(string_of(json_array_get(words, i)), "--fail") == 0)
            rule = i + 1;
    if (is_first || !rule || strlen(line) <= SCREEN_COLUMNS)
        render_replay(finding);
    else
        print("  replay: as above, with --fail %s\n", string_of(json_array_get(words, rule)));
    free(line);
}

static size_t count_brief_lines(json_t *report)
{
    return BRIEF_LINES * min_u64(size_of(report, MEMBER(findings)), MOST_FINDINGS);
}

/* Findings are shown in full while that leaves room to name the rest. */
static void render_findings(json_t *report, size_t room)
{
    size_t count = size_of(report, MEMBER(findings)), brief = 0;
    size_t spare = room - min_u64(room, count_brief_lines(report) + 2);

    for (size_t i = 0; i < min_u64(count, MOST_FINDINGS); i++) {
        json_t *finding = json_array_get(get_value(report, MEMBER(findings)), i);
        entry_renderer *render = render_sweep_finding;
        if (count_lines(render, report, finding) + 1 > spare + BRIEF_LINES)
            render = render_with_one_site;
        size_t more = count_lines(render, report, finding) + 1 - BRIEF_LINES;
        if (count > 1 && (brief || more > spare)) {
            render_briefly(finding, !i);
            brief++;
            continue;
        }
        render(report, finding);
        print("\n");
        spare -= min_u64(spare, more);
    }
    if (count > MOST_FINDINGS)
        print("... and %zu more; ", count - MOST_FINDINGS);
    if (brief || count > MOST_FINDINGS)
        print("--html and --json have every finding in full\n\n");
}

json_t *render_sweep_clean(json_t *report)
{
    json_t *clean = get_value(report, MEMBER(clean)), *copy = json_copy(clean);
    json_t *own = set_list(copy, MEMBER(warnings));

    FOR_EACH_JSON (warning, get_value(clean, MEMBER(warnings))) {
        bool is_repeated = false;
        FOR_EACH_JSON (other, get_value(report, MEMBER(warnings)))
            is_repeated |= json_equal(warning, other);
        if (!is_repeated)
            json_array_append(own, warning);
    }
    return copy;
}

static void render_messages(json_t *report, struct member key, enum colour colour, const char *word)
{
    FOR_EACH_JSON (text, get_value(report, key)) {
        if (text_index == MOST_MESSAGES)
            break;
        print_heading(colour, word);
        print("%s\n", string_of(text));
    }
    render_rest(size_of(report, key), MOST_MESSAGES, key);
}

static void render_clean_in_full(json_t *report, json_t *clean)
{
    (void)report;
    print("With no fault:\n");
    render_details(clean);
    print("\n");
}

static void render_title(const struct finding_text *finding, void *count)
{
    if ((*(size_t *)count)++ >= MOST_MESSAGES)
        return;
    print("%s, in ", finding->title);
    render_frame(site_user_frame(get_value(finding->entry, MEMBER(stack))));
    print("\n");
}

/* Returns how many lines it took. */
static size_t render_clean(json_t *report, json_t *clean, size_t room)
{
    size_t lines = count_lines(render_clean_in_full, report, clean), count = 0;

    if (lines == FRAME_LINES) /* the last line says all there is */
        return 0;
    if (lines <= room) {
        render_clean_in_full(report, clean);
        return lines;
    }
    print("With no fault:\n");
    finding_text_visit(clean, render_title, &count);
    if (count > MOST_MESSAGES)
        print("... and %zu more; ", count - MOST_MESSAGES);
    print("`decoygpu run` shows this run in full\n");
    render_messages(clean, MEMBER(errors), RED, "ERROR");
    print("\n");
    return min_u64(count, MOST_MESSAGES) + 3;
}

static void render_unreached(json_t *report)
{
    size_t count = 0;

    FOR_EACH_JSON (run, get_value(report, MEMBER(runs))) {
        if (!has_text(run, MEMBER(outcome), "not_reached") || count++ >= MOST_MESSAGES)
            continue;
        print_heading(YELLOW, "NOT REACHED");
        render_sweep_point(report, run);
        print("\n");
    }
    render_rest(count, MOST_MESSAGES, MEMBER(runs));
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

static void render_ending(json_t *report, json_t *clean)
{
    if (has_passed(clean))
        render_caveats(clean);
    render_listing(report);
    render_unreached(report);
    render_search(report);
    render_messages(report, MEMBER(stale_baseline), YELLOW, "IN THE BASELINE BUT GONE");
    render_texts(report, MEMBER(warnings), YELLOW, "WARNING");
    render_messages(report, MEMBER(errors), RED, "ERROR");
}

void render_sweep_details(json_t *report)
{
    json_t *clean = render_sweep_clean(report);
    size_t room = SCREEN_LINES - min_u64(SCREEN_LINES, count_lines(render_ending, report, clean));

    if (!has_passed(clean)) {
        size_t share = size_of(report, MEMBER(findings)) ? room / 2 : room;
        room -= min_u64(room, render_clean(report, clean, share));
    }
    render_findings(report, room);
    render_ending(report, clean);
    json_decref(clean);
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
    if (get_value(report, MEMBER(listed))) {
        render_listing_summary(report);
        return;
    }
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
