#include "runner/write/notices.h"

#include "runner/judge/excuses.h"
#include "runner/write/render.h"
#include "runner/write/render_sweep.h"

#include <stdlib.h>

struct visiting {
    json_t *report;
    notice_visitor *visit;
    void *context;
};

static void pass_on(const struct visiting *visiting, entry_renderer *render, json_t *entry)
{
    char *text = print_to_text(render, visiting->report, entry);
    char *title = must_print("%.*s", (int)strcspn(text, "\n"), text);

    visiting->visit(&(struct notice){title, text, entry}, visiting->context);
    free(title);
    free(text);
}

static void visit_finding(json_t *finding, const char *type, void *visiting)
{
    pass_on(visiting, render_choose(type), finding);
}

void notices_visit_list(json_t *report, struct member key, const char *type, notice_visitor *visit,
                        void *context)
{
    FOR_EACH_JSON (entry, get_value(report, key))
        pass_on(&(struct visiting){report, visit, context}, render_choose(type), entry);
}

void notices_visit(json_t *report, notice_visitor *visit, void *context)
{
    struct visiting visiting = {report, visit, context};

    FOR_EACH_JSON (finding, get_value(report, MEMBER(findings)))
        pass_on(&visiting, render_sweep_finding, finding);
    excuses_visit(report, visit_finding, &visiting);
    notices_visit_list(report, MEMBER(crashes), "crash", visit, context);
}
