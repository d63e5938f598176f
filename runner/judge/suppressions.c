#include "runner/judge/suppressions.h"

#include "common/scenario/suppression.h"
#include "runner/judge/findings.h"
#include "runner/read/account.h"

static bool matches(const char *pattern, json_t *finding)
{
    FOR_EACH_JSON (frame, get_value(finding, MEMBER(stack)))
        if (suppression_matches(pattern, get_text(frame, MEMBER(function))) ||
            suppression_matches(pattern, get_text(frame, MEMBER(file))) ||
            suppression_matches(pattern, get_text(frame, MEMBER(module))))
            return true;
    return suppression_matches(pattern, get_text(finding, MEMBER(call)));
}

static bool is_suppressed(json_t *finding, const char *type, void *suppressions)
{
    FOR_EACH_JSON (suppression, suppressions) {
        const char *pattern = suppression_pattern(get_text(suppression, MEMBER(suppression)), type);
        if (!pattern || !matches(pattern, finding))
            continue;
        add_number(suppression, MEMBER(count), get_number(finding, MEMBER(count)));
        add_number(suppression, MEMBER(bytes),
                   get_number(finding, MEMBER(bytes)) + get_number(finding, MEMBER(held_bytes)));
        set_text(finding, MEMBER(suppression), get_text(suppression, MEMBER(suppression)));
        return true;
    }
    return false;
}

void suppressions_apply(json_t *report, const struct text_list *suppressions)
{
    json_t *list = get_value(report, MEMBER(suppressions)), *texts = json_array();

    for (size_t i = 0; i < suppressions->count; i++)
        json_array_append_new(texts, text_value(suppressions->items[i]));
    account_add_suppressions(report, texts);
    if (json_array_size(list))
        findings_move(report, MEMBER(suppressed), is_suppressed, list);
}
