#include "runner/sweep/shards.h"

#include "runner/read/account.h"
#include "runner/sweep/triage.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_NAMED 10

bool shards_is_shard(const json_t *report)
{
    return json_is_object(get_value(report, MEMBER(shard)));
}

static uint64_t shard_number(const json_t *report, struct member key)
{
    return get_number(get_value(report, MEMBER(shard)), key);
}

static int check(json_t *reports, char *const *paths, struct problem *problem)
{
    const json_t *first = NULL; /* the first shard that got as far as planning its points */

    FOR_EACH_JSON (report, reports) {
        const char *path = paths[report_index];
        if (!shards_is_shard(report) || !json_is_object(get_value(report, MEMBER(clean))))
            return problem_set(
                problem, "%s is not from `decoygpu sweep --shard`, and only shards can be merged",
                path);
        if (shard_number(report, MEMBER(count)) !=
            shard_number(json_array_get(reports, 0), MEMBER(count)))
            return problem_set(problem, "%s and %s are not split into the same number of shards",
                               paths[0], path);
        for (size_t i = 0; i < report_index; i++)
            if (shard_number(json_array_get(reports, i), MEMBER(index)) ==
                shard_number(report, MEMBER(index)))
                return problem_set(problem, "%s and %s are the same shard", paths[i], path);
        if (!*get_text(report, MEMBER(plan)))
            continue;
        first = first ? first : report;
        if (!has_text(report, MEMBER(plan), get_text(first, MEMBER(plan))))
            return problem_set(
                problem,
                "%s has other points than the shards before it: its command or options differ, "
                "or the program does not make the same calls in each run",
                path);
    }
    return 0;
}

static void require_all(json_t *whole, json_t *reports)
{
    uint64_t count = shard_number(json_array_get(reports, 0), MEMBER(count)), missing = 0;
    struct problem problem;

    for (uint64_t index = 1; index <= count && missing < MOST_NAMED; index++) {
        bool is_there = false;
        FOR_EACH_JSON (report, reports)
            is_there |= shard_number(report, MEMBER(index)) == index;
        if (is_there)
            continue;
        problem_set(&problem, "shard %" PRIu64 "/%" PRIu64 " is missing", index, count);
        account_add_error(whole, problem.text);
        missing++;
    }
    if (!size_of(whole, MEMBER(errors)) && !get_number(whole, MEMBER(interrupted)) &&
        triage_can_sweep(get_value(whole, MEMBER(clean))) &&
        get_number(whole, MEMBER(points)) != get_number(whole, MEMBER(planned)))
        account_add_error(whole, "the shards do not hold every point");
}

static void add_shard(json_t *whole, json_t *shard, json_t *evidence)
{
    static const struct member messages[] = {MEMBER(errors), MEMBER(warnings)};
    json_t *clean = get_value(whole, MEMBER(clean)), *own_clean = get_value(shard, MEMBER(clean));

    json_array_extend(get_value(whole, MEMBER(runs)), get_value(shard, MEMBER(runs)));
    FOR_EACH_JSON (finding, get_value(shard, MEMBER(findings))) {
        json_t *first = json_array_get(get_value(finding, MEMBER(points)), 0);
        FOR_EACH_JSON (entry, get_value(finding, MEMBER(evidence)))
            triage_keep_evidence(evidence, get_text(entry, MEMBER(site)),
                                 (uint64_t)json_integer_value(first), entry, finding);
    }
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        FOR_EACH_JSON (message, get_value(shard, messages[i]))
            account_add_message(get_value(whole, messages[i]), string_of(message));
    if (get_number(shard, MEMBER(interrupted)))
        copy_member(whole, shard, MEMBER(interrupted));
    if (get_number(shard, MEMBER(planned)) > get_number(whole, MEMBER(planned)))
        copy_member(whole, shard, MEMBER(planned));
    if ((has_passed(clean) && !has_passed(own_clean)) || !triage_can_sweep(own_clean))
        copy_member(whole, shard, MEMBER(clean));
}

json_t *shards_merge(json_t *reports, char *const *paths, struct problem *problem)
{
    static const struct member lists[] = {MEMBER(reasons), MEMBER(runs), MEMBER(errors),
                                          MEMBER(warnings), MEMBER(stale_baseline)};

    if (check(reports, paths, problem) < 0)
        return NULL;
    json_t *whole = json_copy(json_array_get(reports, 0)), *evidence = json_object();
    set_value(whole, MEMBER(shard), json_null());
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_list(whole, lists[i]);
    FOR_EACH_JSON (shard, reports)
        add_shard(whole, shard, evidence);
    triage_group_findings(whole, evidence);
    require_all(whole, reports);
    triage_conclude(whole);
    json_decref(evidence);
    return whole;
}
