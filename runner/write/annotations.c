#include "runner/write/annotations.h"

#include "common/util/array.h"
#include "common/util/map.h"
#include "runner/read/sites.h"
#include "runner/write/finding_text.h"
#include "runner/write/report_text.h"

#include <stdlib.h>

/* What may have stopped the program comes before what it then left behind. */
enum urgency {
    URGENT_UNSUPPORTED,
    URGENT_MISUSE,
    URGENT_FATAL,
    URGENT_LOST,
    URGENT_KEPT,
    URGENT_OTHER
};

struct gathering {
    struct annotations *all;
    const char *scenario;
};

/* A sweep's finding has its leaks as evidence. */
static bool is_kept(json_t *leak)
{
    FOR_EACH_JSON (evidence, get_value(leak, MEMBER(evidence)))
        if (!is_kept(evidence))
            return false;
    return size_of(leak, MEMBER(evidence)) || get_flag(leak, MEMBER(reachable));
}

static enum urgency urgency_of(const struct finding_text *finding)
{
    if (strcmp(finding->type, "unsupported") == 0)
        return URGENT_UNSUPPORTED;
    if (strcmp(finding->type, "misuse") == 0)
        return URGENT_MISUSE;
    if (strcmp(finding->type, "leak") == 0)
        return is_kept(finding->entry) ? URGENT_KEPT : URGENT_LOST;
    return strcmp(finding->type, "growth") == 0 ? URGENT_OTHER : URGENT_FATAL;
}

static void add(const struct finding_text *finding, void *context)
{
    const struct gathering *gathering = context;
    struct annotations *all = gathering->all;

    must_succeed(array_reserve(&all->items, &all->room, all->count + 1, sizeof *all->items));
    all->items[all->count] =
        (struct annotation){.title = must_format("%s", finding->title),
                            .text = must_format("%s", finding->text),
                            .stack = get_value(finding->entry, MEMBER(stack)),
                            .scenario = gathering->scenario,
                            .urgency = urgency_of(finding),
                            .bytes = get_number(finding->entry, MEMBER(bytes)) +
                                     get_number(finding->entry, MEMBER(held_bytes)),
                            .position = all->count};
    all->count++;
}

static int compare(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_importance(const void *left, const void *right)
{
    const struct annotation *a = left, *b = right;
    const int orders[] = {compare(a->is_repeat, b->is_repeat), compare(a->turn, b->turn),
                          compare(a->urgency, b->urgency), compare(b->bytes, a->bytes)};

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return compare(a->position, b->position);
}

static void gather_run(json_t *report, struct gathering *gathering)
{
    struct annotations *all = gathering->all;
    size_t first = all->count;

    if (!report || has_passed(report))
        return;
    gather_run(get_value(report, MEMBER(clean)), gathering);
    finding_text_visit(report, add, gathering);
    if (all->count > first)
        return;
    char *summary = report_text_summary(report);
    add(&(struct finding_text){*gathering->scenario ? gathering->scenario : "FAIL", summary, NULL,
                               "crash"},
        gathering);
    free(summary);
}

/* For the annotations of one scenario. */
static void take_turns(struct annotation *items, size_t count)
{
    struct map seen = {0};

    qsort(items, count, sizeof *items, by_importance);
    for (size_t i = 0, turn = 0; i < count; i++) {
        uint64_t key = hash_mix(site_hash_stack(items[i].stack), items[i].urgency);
        items[i].is_repeat = map_get(&seen, key);
        items[i].turn = items[i].is_repeat ? i : turn++;
        must_succeed(map_put(&seen, key, 1));
    }
    map_clear(&seen);
}

static void gather(struct annotations *all, json_t *report, const char *scenario)
{
    size_t first = all->count;

    gather_run(report, &(struct gathering){all, scenario});
    if (all->count > first)
        take_turns(all->items + first, all->count - first);
}

struct annotations annotations_gather(json_t *report)
{
    struct annotations all = {0};

    FOR_EACH_JSON (entry, has_passed(report) ? NULL : get_value(report, MEMBER(scenarios)))
        gather(&all, get_value(entry, MEMBER(report)), get_text(entry, MEMBER(scenario)));
    if (!all.count)
        gather(&all, report, "");
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_importance);
    return all;
}

void annotations_clear(struct annotations *annotations)
{
    while (annotations->count--) {
        free(annotations->items[annotations->count].title);
        free(annotations->items[annotations->count].text);
    }
    free(annotations->items);
    *annotations = (struct annotations){0};
}
