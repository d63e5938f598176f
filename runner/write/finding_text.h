/* The text of each finding of a report, for the formats that list findings: JUnit, HTML and GitHub
 * annotations. */
#pragma once

#include "runner/util/json.h"

struct finding_text {
    const char *title; /* the first line of the text, with no line end */
    const char *text;
    json_t *entry;    /* has the "stack" */
    const char *type; /* as for render_choose */
};

typedef void finding_text_visitor(const struct finding_text *finding, void *context);

/* A run's findings, or those that a sweep found beyond its clean run's. */
void finding_text_visit(json_t *report, finding_text_visitor *visit, void *context);

/* The entries of one list; `type` is as for render_choose. */
void finding_text_visit_list(json_t *report, struct member key, const char *type,
                             finding_text_visitor *visit, void *context);
