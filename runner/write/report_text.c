#include "runner/write/report_text.h"

#include "runner/write/render.h"
#include "runner/write/render_sweep.h"

#include <inttypes.h>

static void summarise_suite(json_t *report)
{
    print("%" PRIu64 " passed, %" PRIu64 " failed", get_number(report, MEMBER(passed)),
          get_number(report, MEMBER(failed)));
    if (get_number(report, MEMBER(skipped)))
        print(", %" PRIu64 " skipped", get_number(report, MEMBER(skipped)));
    FOR_EACH_JSON (error, get_value(report, MEMBER(errors)))
        print("; %s", string_of(error));
    print("\n");
}

void report_text_print_summary(json_t *report)
{
    if (get_value(report, MEMBER(scenarios)))
        summarise_suite(report);
    else if (get_value(report, MEMBER(clean)))
        render_sweep_summary(report);
    else
        render_summary(report);
}

static void render_only_summary(json_t *report, json_t *unused)
{
    (void)unused;
    report_text_print_summary(report);
}

static void render_only_details(json_t *report, json_t *unused)
{
    (void)unused;
    (get_value(report, MEMBER(clean)) ? render_sweep_details : render_details)(report);
}

char *report_text_details(json_t *report)
{
    return print_to_text(render_only_details, report, NULL);
}

char *report_text_summary(json_t *report)
{
    char *text = print_to_text(render_only_summary, report, NULL);

    text[strcspn(text, "\n")] = '\0';
    return text;
}
