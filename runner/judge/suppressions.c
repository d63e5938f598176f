#include "runner/judge/suppressions.h"

#include "runner/judge/findings.h"
#include "runner/read/account.h"
#include "runner/read/suppression_set.h"

#include <stdlib.h>

struct applying {
    json_t *entries;                /* a table of the report's, by their text */
    struct suppression_set *shared; /* the scenario's */
    struct map own;                 /* the sets of the processes that added to those */
};

static uint64_t process_key(const char *command, uint64_t occurrence)
{
    return hash_mix(hash_bytes(0, command, strlen(command)), occurrence);
}

static bool is_suppressed(json_t *finding, const char *type, void *context)
{
    const struct applying *applying = context;
    uint64_t key =
        process_key(get_text(finding, MEMBER(process)), get_number(finding, MEMBER(occurrence)));
    struct suppression_set *own = (void *)(uintptr_t)map_get(&applying->own, key);
    const char *text = suppression_set_find(own ? own : applying->shared, finding, type);

    if (!text)
        return false;
    json_t *entry = json_object_get(applying->entries, text);
    add_number(entry, MEMBER(count), get_number(finding, MEMBER(count)));
    add_number(entry, MEMBER(bytes),
               get_number(finding, MEMBER(bytes)) + get_number(finding, MEMBER(held_bytes)));
    set_text(finding, MEMBER(suppression), text);
    return true;
}

static void add_own_sets(struct applying *applying, json_t *report, json_t *shared)
{
    FOR_EACH_JSON (process, get_value(report, MEMBER(processes))) {
        const char *command = get_text(process, MEMBER(command));
        uint64_t occurrence = get_number(process, MEMBER(occurrence));
        uintptr_t set = (uintptr_t)applying->shared;
        if (size_of(process, MEMBER(suppressions))) {
            json_t *texts = json_copy(shared);
            json_array_extend(texts, get_value(process, MEMBER(suppressions)));
            set = (uintptr_t)suppression_set_of(texts);
            json_decref(texts);
        }
        /* A sweep's crash has no occurrence, so it goes by a set that all with its command have. */
        bool is_common = occurrence == 1 || map_get(&applying->own, process_key(command, 0)) == set;
        must_succeed(map_put(&applying->own, process_key(command, occurrence), set) &&
                     map_put(&applying->own, process_key(command, 0),
                             is_common ? set : (uintptr_t)applying->shared));
    }
}

void suppressions_apply(json_t *report, const struct text_list *suppressions)
{
    account_add_suppressions(report, suppressions);
    if (!size_of(report, MEMBER(suppressions)))
        return;
    struct applying applying = {.entries = json_object()};
    json_t *shared = json_array();
    FOR_EACH_JSON (entry, get_value(report, MEMBER(suppressions))) {
        json_object_set(applying.entries, get_text(entry, MEMBER(suppression)), entry);
        if (!get_flag(entry, MEMBER(by_test)))
            json_array_append(shared, get_value(entry, MEMBER(suppression)));
    }
    applying.shared = suppression_set_of(shared);
    add_own_sets(&applying, report, shared);
    findings_move(report, MEMBER(suppressed), is_suppressed, &applying);
    map_clear(&applying.own);
    json_decref(applying.entries);
    json_decref(shared);
}
