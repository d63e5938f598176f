#include "runner/read/suppression_set.h"

#include "common/scenario/suppression.h"
#include "runner/read/sites.h"
#include "runner/util/patterns.h"

#include <stdlib.h>

struct suppression_set {
    json_t *texts[FINDING_TYPE_COUNT];
    struct patterns patterns[FINDING_TYPE_COUNT];
    struct map leak_sites; /* a site's key to its match */
};

/* The suppressions that match a site's call, and its call or any frame; NULL for none. */
struct match {
    const char *call, *any;
    bool has_stack;
};

/* Who took and gave up an object's references. A release does not say which one it ends, so it
 * counts against its own side: the suppressed code, or the rest. */
struct balance {
    struct match created, swept;
    const char *retained;
    int64_t suppressed, others;
    bool is_incomplete; /* the history had more sites than it can name */
};

struct suppression_set *suppression_set_of(json_t *texts)
{
    static struct map sets;
    uint64_t key = hash_mix(0, 0);

    FOR_EACH_JSON (text, texts)
        key = hash_bytes(key, string_of(text), json_string_length(text) + 1);
    struct suppression_set *set = (void *)(uintptr_t)map_get(&sets, key);
    if (set)
        return set;
    set = must_have(calloc(1, sizeof *set));
    must_succeed(map_put(&sets, key, (uintptr_t)set));
    for (size_t type = 0; type < FINDING_TYPE_COUNT; type++) {
        set->texts[type] = json_array();
        FOR_EACH_JSON (text, texts) {
            const char *pattern = suppression_pattern(string_of(text), finding_types[type]);
            if (!pattern)
                continue;
            json_array_append(set->texts[type], text);
            patterns_add(&set->patterns[type], pattern);
        }
    }
    return set;
}

json_t *suppression_set_read(const struct reader *reader)
{
    json_t *texts = json_array();

    for (cell_id id = 0; (id = reader_next(reader, id, ENTRY_SUPPRESSION));)
        json_array_append_new(texts, text_value(reader_text(reader, id)));
    return texts;
}

static struct match match_site(struct suppression_set *set, size_t type, json_t *site)
{
    static const struct member names[] = {MEMBER(function), MEMBER(file), MEMBER(module)};
    struct patterns *patterns = &set->patterns[type];
    size_t call = patterns_find(patterns, get_text(site, MEMBER(call))), any = call;

    FOR_EACH_JSON (frame, get_value(site, MEMBER(stack)))
        for (size_t i = 0; i < COUNT_OF(names); i++)
            any = min_u64(any, patterns_find(patterns, get_text(frame, names[i])));
    return (struct match){json_string_value(json_array_get(set->texts[type], call)),
                          json_string_value(json_array_get(set->texts[type], any)),
                          size_of(site, MEMBER(stack))};
}

static struct balance balance_start(struct match created, struct match swept)
{
    return (struct balance){
        .created = created, .swept = swept, .suppressed = !!created.any, .others = !created.any};
}

static void balance_add(struct balance *balance, struct match site, int64_t change)
{
    int64_t *side = site.any ? &balance->suppressed : &balance->others;

    balance->is_incomplete |= __builtin_add_overflow(*side, change, side) || !site.has_stack;
    if (change > 0 && !balance->retained)
        balance->retained = site.any;
}

static const char *balance_judge(const struct balance *balance)
{
    if (balance->others <= 0 && balance->created.any)
        return balance->created.any;
    if (balance->others <= 0 && balance->suppressed > 0 && !balance->is_incomplete)
        return balance->retained;
    /* A creating call's name stands for a kind of object, whoever holds it. */
    return balance->created.call ? balance->created.call : balance->swept.any;
}

const char *suppression_set_find(struct suppression_set *set, json_t *finding, const char *type)
{
    size_t index = 0;

    while (index < FINDING_TYPE_COUNT && strcmp(finding_types[index], type) != 0)
        index++;
    if (index != FINDING_LEAK)
        return index < FINDING_TYPE_COUNT ? match_site(set, index, finding).any : NULL;
    struct balance balance = balance_start(
        match_site(set, index, finding), match_site(set, index, get_value(finding, MEMBER(swept))));
    FOR_EACH_JSON (change, get_value(finding, MEMBER(history)))
        balance_add(&balance, match_site(set, index, change),
                    json_integer_value(get_value(change, MEMBER(change))));
    return balance_judge(&balance);
}

static struct match match_recorded(struct reader *reader, struct site site)
{
    struct suppression_set *set = reader->suppressions;
    uint64_t key = site_key(reader, site);
    struct match *match = (void *)(uintptr_t)map_get(&set->leak_sites, key);

    if (!match) {
        json_t *described = json_object();
        site_describe(described, reader, site);
        match = must_have(malloc(sizeof *match));
        *match = match_site(set, FINDING_LEAK, described);
        must_succeed(map_put(&set->leak_sites, key, (uintptr_t)match));
        json_decref(described);
    }
    return *match;
}

const char *suppression_set_find_object(struct reader *reader, const struct object_entry *object)
{
    if (!reader->suppressions) {
        json_t *texts = suppression_set_read(reader);
        reader->suppressions = suppression_set_of(texts);
        json_decref(texts);
    }
    if (!reader->suppressions->patterns[FINDING_LEAK].count)
        return NULL;
    struct site swept = object_swept_site(object);
    struct balance balance =
        balance_start(match_recorded(reader, object->created),
                      swept.stack ? match_recorded(reader, swept) : (struct match){0});
    cell_id id = object->history;
    for (size_t piece = 0; id && piece < MOST_HISTORY_PIECES; piece++) {
        const struct history_entry *history = reader_at(reader, id);
        for (size_t i = 0; i < COUNT_OF(history->changes) && history->changes[i].change; i++)
            balance_add(&balance, match_recorded(reader, history->changes[i].site),
                        history->changes[i].change);
        id = history->next;
    }
    return balance_judge(&balance);
}
