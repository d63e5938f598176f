#include "runner/judge/suppressions.h"

#include "common/scenario/suppression.h"
#include "runner/judge/excuses.h"
#include "runner/read/account.h"

static bool matches(const char *pattern, json_t *finding)
{
    FOR_EACH_JSON (frame, json_object_get(finding, "stack"))
        if (suppression_matches(pattern, get_text(frame, "function")) ||
            suppression_matches(pattern, get_text(frame, "file")) ||
            suppression_matches(pattern, get_text(frame, "module")))
            return true;
    return suppression_matches(pattern, get_text(finding, "call"));
}

static bool is_suppressed(json_t *finding, const char *type, void *suppressions)
{
    FOR_EACH_JSON (suppression, suppressions) {
        const char *pattern = suppression_pattern(get_text(suppression, "suppression"), type);
        if (!pattern || !matches(pattern, finding))
            continue;
        add_number(suppression, "count", get_number(finding, "count"));
        add_number(suppression, "bytes",
                   get_number(finding, "bytes") + get_number(finding, "held_bytes"));
        set_text(finding, "suppression", get_text(suppression, "suppression"));
        return true;
    }
    return false;
}

void suppressions_apply(json_t *report, const struct text_list *suppressions)
{
    json_t *list = json_object_get(report, "suppressions"), *texts = json_array();

    for (size_t i = 0; i < suppressions->count; i++)
        json_array_append_new(texts, text_value(suppressions->items[i]));
    account_add_suppressions(report, texts);
    if (json_array_size(list))
        excuses_move(report, "suppressed", is_suppressed, list);
}
