#include "runner/judge/findings.h"

#include "common/util/map.h"

static const struct {
    struct member list;
    const char *type;
} findings[] = {{MEMBER(leaks), "leak"},
                {MEMBER(misuse), "misuse"},
                {MEMBER(unsupported), "unsupported"},
                {MEMBER(growth), "growth"},
                {MEMBER(new_crashes), "crash"},
                {MEMBER(new_hangs), "hang"}};

bool finding_is_indirect(const json_t *finding)
{
    return json_is_false(get_value(finding, MEMBER(direct)));
}

bool finding_counts(const json_t *finding)
{
    return !finding_is_indirect(finding) && !get_flag(finding, MEMBER(allowed));
}

void findings_visit(json_t *report, finding_visitor *visit, void *context)
{
    for (size_t i = 0; i < COUNT_OF(findings); i++)
        FOR_EACH_JSON (finding, get_value(report, findings[i].list))
            if (finding_counts(finding))
                visit(finding, findings[i].type, context);
}

static bool lost_its_holders(json_t *finding, const struct map *kept_ids)
{
    FOR_EACH_JSON (holder, get_value(finding, MEMBER(held_by)))
        if (map_get(kept_ids, hash_mix(0, (uint64_t)json_integer_value(holder))))
            return false;
    return finding_is_indirect(finding);
}

void findings_move(json_t *report, struct member list, finding_test *should_move, void *context)
{
    struct map kept_ids = {0}; /* direct leaks come first */

    for (size_t i = 0; i < COUNT_OF(findings); i++) {
        if (!get_value(report, findings[i].list))
            continue;
        json_t *kept = json_array();
        FOR_EACH_JSON (finding, get_value(report, findings[i].list)) {
            if (lost_its_holders(finding, &kept_ids) ||
                (!get_flag(finding, MEMBER(allowed)) &&
                 should_move(finding, findings[i].type, context))) {
                set_text(finding, MEMBER(finding), findings[i].type);
                json_array_append(get_value(report, list), finding);
            } else {
                must_succeed(map_put(&kept_ids, hash_mix(0, get_number(finding, MEMBER(id))), 1));
                json_array_append(kept, finding);
            }
        }
        set_value(report, findings[i].list, kept);
    }
    map_clear(&kept_ids);
}
