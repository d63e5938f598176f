/* Chooses which failures of a report come first, where only a few can be shown. */
#pragma once

#include "runner/util/json.h"

struct annotation {
    char *title, *text;
    json_t *stack;        /* borrowed; NULL for a failure with no finding */
    const char *scenario; /* its path; empty outside a suite */
    /* The order of importance, from the weightiest of these to the least. */
    bool is_repeat; /* a weightier one has the same stack, as in another process */
    size_t turn;    /* among its scenario's, so that each scenario gets one before any gets two */
    unsigned urgency;
    uint64_t bytes;
    size_t position;
};

struct annotations {
    struct annotation *items;
    size_t count, room;
};

/* One for each finding of each failed run, or else for the run itself; the most important first. */
struct annotations annotations_gather(json_t *report);
void annotations_clear(struct annotations *annotations);
