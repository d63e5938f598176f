#include "runner/write/finding_text.h"

#include "runner/judge/findings.h"
#include "runner/write/render_entry.h"
#include "runner/write/render_sweep.h"

#include <stdlib.h>

struct visiting {
    json_t *report;
    finding_text_visitor *visit;
    void *context;
};

static void pass_on(const struct visiting *visiting, entry_renderer *render, json_t *entry,
                    const char *type)
{
    char *text = print_to_text(render, visiting->report, entry);
    char *title = must_format("%.*s", (int)strcspn(text, "\n"), text);

    visiting->visit(&(struct finding_text){title, text, entry, type}, visiting->context);
    free(title);
    free(text);
}

static void visit_finding(json_t *finding, const char *type, void *visiting)
{
    pass_on(visiting, render_choose(type), finding, type);
}

void finding_text_visit_list(json_t *report, struct member key, const char *type,
                             finding_text_visitor *visit, void *context)
{
    FOR_EACH_JSON (entry, get_value(report, key))
        pass_on(&(struct visiting){report, visit, context}, render_choose(type), entry, type);
}

void finding_text_visit(json_t *report, finding_text_visitor *visit, void *context)
{
    struct visiting visiting = {report, visit, context};

    FOR_EACH_JSON (finding, get_value(report, MEMBER(findings)))
        pass_on(&visiting, render_sweep_finding, finding, get_text(finding, MEMBER(type)));
    findings_visit(report, visit_finding, &visiting);
    finding_text_visit_list(report, MEMBER(crashes), "crash", visit, context);
}
