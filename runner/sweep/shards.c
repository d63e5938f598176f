#include "runner/sweep/shards.h"

#include "runner/read/account.h"
#include "runner/sweep/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#define MOST_NAMED 10

bool shards_is_one(const json_t *report)
{
    return json_is_object(json_object_get(report, "shard"));
}

static uint64_t shard_number(const json_t *report, const char *key)
{
    return get_number(json_object_get(report, "shard"), key);
}

static int check(json_t *reports, char *const *paths, struct problem *problem)
{
    const json_t *first = NULL; /* of those that came to a plan */

    FOR_EACH_JSON (report, reports) {
        const char *path = paths[report_index];
        if (!shards_is_one(report) || !json_is_object(json_object_get(report, "clean")))
            return problem_set(
                problem, "%s is not from `decoygpu sweep --shard`, and only shards can be merged",
                path);
        if (shard_number(report, "count") != shard_number(json_array_get(reports, 0), "count"))
            return problem_set(problem, "%s and %s are not split into the same number of shards",
                               paths[0], path);
        for (size_t i = 0; i < report_index; i++)
            if (shard_number(json_array_get(reports, i), "index") == shard_number(report, "index"))
                return problem_set(problem, "%s and %s are the same shard", paths[i], path);
        if (!*get_text(report, "plan"))
            continue;
        first = first ? first : report;
        if (!has_text(report, "plan", get_text(first, "plan")))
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
    uint64_t count = shard_number(json_array_get(reports, 0), "count"), missing = 0;
    struct problem problem;

    for (uint64_t index = 1; index <= count && missing < MOST_NAMED; index++) {
        bool is_there = false;
        FOR_EACH_JSON (report, reports)
            is_there |= shard_number(report, "index") == index;
        if (is_there)
            continue;
        problem_set(&problem, "shard %" PRIu64 "/%" PRIu64 " is missing", index, count);
        account_add_error(whole, problem.text);
        missing++;
    }
    if (!size_of(whole, "errors") && !get_number(whole, "interrupted") &&
        findings_can_sweep(json_object_get(whole, "clean")) &&
        get_number(whole, "points") != get_number(whole, "planned"))
        account_add_error(whole, "the shards do not hold every point");
}

static void add_shard(json_t *whole, json_t *shard, json_t *evidence)
{
    static const char *const messages[] = {"errors", "warnings"};
    json_t *clean = json_object_get(whole, "clean"), *own_clean = json_object_get(shard, "clean");

    json_array_extend(json_object_get(whole, "runs"), json_object_get(shard, "runs"));
    FOR_EACH_JSON (finding, json_object_get(shard, "findings")) {
        json_t *first = json_array_get(json_object_get(finding, "points"), 0);
        FOR_EACH_JSON (entry, json_object_get(finding, "evidence"))
            findings_keep_evidence(evidence, get_text(entry, "site"),
                                   (uint64_t)json_integer_value(first), entry, finding);
    }
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        FOR_EACH_JSON (message, json_object_get(shard, messages[i]))
            account_add_message(json_object_get(whole, messages[i]), string_of(message));
    if (get_number(shard, "interrupted"))
        copy_member(whole, shard, "interrupted");
    if (get_number(shard, "planned") > get_number(whole, "planned"))
        copy_member(whole, shard, "planned");
    if ((has_passed(clean) && !has_passed(own_clean)) || !findings_can_sweep(own_clean))
        copy_member(whole, shard, "clean");
}

json_t *shards_merge(json_t *reports, char *const *paths, struct problem *problem)
{
    static const char *const lists[] = {"reasons", "runs", "errors", "warnings", "stale_baseline"};

    if (check(reports, paths, problem) < 0)
        return NULL;
    json_t *whole = json_copy(json_array_get(reports, 0)), *evidence = json_object();
    json_object_set_new(whole, "shard", json_null());
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        set_list(whole, lists[i]);
    FOR_EACH_JSON (shard, reports)
        add_shard(whole, shard, evidence);
    findings_gather(whole, evidence);
    require_all(whole, reports);
    findings_conclude(whole);
    json_decref(evidence);
    return whole;
}
