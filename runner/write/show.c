#include "runner/write/show.h"

#include "runner/write/github.h"
#include "runner/write/render.h"
#include "runner/write/render_sweep.h"
#include "runner/write/report_text.h"

#include <inttypes.h>

void show_scenario(json_t *entry)
{
    json_t *report = get_value(entry, MEMBER(report));

    if (report && !has_passed(report))
        render_details(report);
    if (report)
        print_heading(has_passed(report) ? GREEN : RED, has_passed(report) ? "PASS" : "FAIL");
    else
        print_heading(YELLOW, "SKIP");
    print("%s: ", get_text(entry, MEMBER(scenario)));
    if (report)
        render_summary(report);
    else
        print("%s\n", get_text(entry, MEMBER(skipped)));
}

void show_ending(json_t *report)
{
    github_annotate(report);
    print_verdict(has_passed(report));
    print(": ");
    report_text_print_summary(report);
}

void show_report(json_t *report)
{
    FOR_EACH_JSON (entry, get_value(report, MEMBER(scenarios)))
        show_scenario(entry);
    if (get_value(report, MEMBER(clean)))
        render_sweep_details(report);
    else if (!get_value(report, MEMBER(scenarios)))
        render_details(report);
    show_ending(report);
}
