#include "runner/write/show.h"

#include "runner/write/github.h"
#include "runner/write/render.h"
#include "runner/write/render_sweep.h"
#include "runner/write/report_text.h"

#include <inttypes.h>

void show_scenario(json_t *entry)
{
    json_t *report = json_object_get(entry, "report");

    if (report && !has_passed(report))
        render_details(report);
    if (report)
        print_heading(has_passed(report) ? GREEN : RED, has_passed(report) ? "PASS" : "FAIL");
    else
        print_heading(YELLOW, "SKIP");
    print("%s: ", get_text(entry, "scenario"));
    if (report)
        render_summary(report);
    else
        print("%s\n", get_text(entry, "skipped"));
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
    FOR_EACH_JSON (entry, json_object_get(report, "scenarios"))
        show_scenario(entry);
    if (json_object_get(report, "clean"))
        render_sweep_details(report);
    else if (!json_object_get(report, "scenarios"))
        render_details(report);
    show_ending(report);
}
