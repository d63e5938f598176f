/* The findings of a report of any kind, one at a time and as text, for the formats that list them.
 */
#pragma once

#include "runner/util/json.h"

struct notice {
    const char *title; /* the first line of the text, with no line end */
    const char *text;
    json_t *entry; /* has the "stack" */
};

typedef void notice_visitor(const struct notice *notice, void *context);

/* A run's own, or those that a sweep adds to its clean run's. */
void notices_visit(json_t *report, notice_visitor *visit, void *context);

/* The entries of one list; `type` is as for render_choose. */
void notices_visit_list(json_t *report, struct member key, const char *type, notice_visitor *visit,
                        void *context);
