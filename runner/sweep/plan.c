#include "runner/sweep/plan.h"

#include "common/util/map.h"
#include "common/util/names.h"
#include "runner/read/account.h"
#include "runner/read/sites.h"
#include "runner/sweep/pools.h"

#include <inttypes.h>
#include <stdlib.h>

#define POOLED_PASSES 16

struct planning {
    const struct sweep_settings *settings;
    json_t *points;
    uint64_t count, digest;
    uint64_t cut_off; /* how many points come from stacks that are */
};

/* Which of the processes that reach a site a fault rule applies to. */
struct target {
    const char *key;
    uint64_t turn;          /* the nth process to reach the site with this key; 0 for all of them */
    uint64_t fallback_turn; /* likewise, among all command lines; 0 for no fallback */
};

/* A rule's default error need not be a documented one. NULL if it will do. */
static const char *choose_error(const char *name, const struct sweep_settings *settings)
{
    enum call_id call = (enum call_id)names_find(NAMES(catalog_calls), name);
    int error = catalog_documented_error(call);

    if (settings->persistent) /* for the calls that follow too */
        return RULE_DOCUMENTED_ERROR;
    return error == catalog_default_error(call)
               ? NULL
               : catalog_error_name(catalog_calls[call].api, error);
}

static void set_rule(json_t *point, struct member member, const struct sweep_settings *settings,
                     const char *key, uint64_t turn)
{
    const char *call = get_text(point, MEMBER(call)), *error = choose_error(call, settings);
    char *occurrence = turn ? must_format(",occurrence=%" PRIu64, turn) : must_format("%s", "");
    char *then = settings->persistent ? must_format(",then=%s+%s", call, settings->persistent_calls)
                                      : must_format("%s", "");

    set_value(point, member,
              json_sprintf("%s:%" PRIu64 "%s%s,site=%s%s%s", call, get_number(point, MEMBER(pass)),
                           error ? "=" : "", error ? error : "", key, occurrence, then));
    free(occurrence);
    free(then);
}

static void add_point(struct planning *planning, json_t *site, struct target target, uint64_t pass)
{
    const struct sweep_settings *settings = planning->settings;
    const char *call = get_text(site, MEMBER(call));
    uint64_t passes = get_number(site, MEMBER(passes));
    json_t *frame = site_user_frame(get_value(site, MEMBER(stack)));
    json_t *tick = json_array_get(get_value(site, MEMBER(ticks)), pass <= 2        ? pass - 1
                                                                  : pass == passes ? 2
                                                                                   : SIZE_MAX);

    planning->digest = hash_bytes(planning->digest, call, strlen(call));
    if (planning->count++ % max_u64(settings->shard_count, 1) + 1 != max_u64(settings->shard, 1))
        return;
    json_t *point = append_object(planning->points);
    set_number(point, MEMBER(point), planning->count);
    copy_member(point, site, MEMBER(call));
    set_shared(point, MEMBER(frame), frame ? frame : json_null());
    copy_member(point, site, MEMBER(process));
    copy_member(point, site, MEMBER(occurrence));
    set_number(point, MEMBER(pass), pass);
    set_number(point, MEMBER(passes), passes);
    set_number(point, MEMBER(turn), target.turn);
    set_shared(point, MEMBER(at), tick ? tick : json_null());
    set_rule(point, MEMBER(rule), settings, target.key, target.turn);
    if (target.fallback_turn)
        set_rule(point, MEMBER(fallback), settings, get_text(site, MEMBER(key)),
                 target.fallback_turn);
    if (get_value(site, MEMBER(looser)))
        set_rule(point, MEMBER(looser), settings, get_text(site, MEMBER(looser)), 0);
    if (get_flag(site, MEMBER(on_worker)))
        copy_member(point, site, MEMBER(on_worker));
}

/* One site of a task stands for all who submit it, so its points are spread over all its passes. */
static uint64_t next_pooled_pass(json_t *site, uint64_t pass)
{
    uint64_t passes = get_number(site, MEMBER(passes)), next = passes;

    for (uint64_t i = POOLED_PASSES - 2; i--;) {
        uint64_t spread = 2 + i * (passes - 2) / (POOLED_PASSES - 2);
        next = spread > pass ? spread : next;
    }
    FOR_EACH_JSON (serial, get_value(site, MEMBER(serial)))
        if ((uint64_t)json_integer_value(serial) > pass)
            next = min_u64(next, (uint64_t)json_integer_value(serial));
    return next;
}

/* Where a stack is cut off, the passes may have different callers. */
static uint64_t next_pass(const struct sweep_settings *settings, json_t *site, uint64_t pass)
{
    uint64_t passes = get_number(site, MEMBER(passes));

    if (pass == 1 || pass == passes || settings->every_call || get_flag(site, MEMBER(cut_off)))
        return pass + 1;
    return get_flag(site, MEMBER(pooled)) ? next_pooled_pass(site, pass) : passes;
}

static void add_passes(struct planning *planning, json_t *site, struct target target)
{
    uint64_t passes = get_number(site, MEMBER(passes));

    for (uint64_t pass = 1; pass <= passes; pass = next_pass(planning->settings, site, pass))
        add_point(planning, site, target, pass);
    if (get_flag(site, MEMBER(cut_off)) && passes > 3 && !planning->settings->every_call)
        planning->cut_off += passes;
}

/* This process's position, from 1, among those of `group`, in the order in which they reached the
 * site. */
static uint64_t turn_among(json_t *group, const json_t *site)
{
    uint64_t turn = 1;

    FOR_EACH_JSON (other, group)
        turn += get_number(other, MEMBER(first_ns)) < get_number(site, MEMBER(first_ns));
    return turn;
}

static json_t *group_by(json_t *sites, struct member member)
{
    json_t *groups = json_object();

    FOR_EACH_JSON (site, sites) {
        if (!json_object_get(groups, get_text(site, member)))
            json_object_set_new(groups, get_text(site, member), json_array());
        json_array_append(json_object_get(groups, get_text(site, member)), site);
    }
    return groups;
}

/* Several processes may reach one site. A command line tells them apart in any order, but may hold
 * a temporary name that changes between runs; so it is used only where needed, with a fallback
 * rule. Those with the same command line are told apart by order. They may race, so one more point
 * fails them all at once. */
static void add_site(struct planning *planning, json_t *site, json_t *same_site,
                     json_t *same_command)
{
    bool needs_command = json_array_size(same_command) < json_array_size(same_site);
    struct target target = {
        .key = get_text(site, needs_command ? MEMBER(key_in_command) : MEMBER(key))};
    size_t place = 0;

    if (json_array_size(same_command) > 1) {
        while (json_array_get(same_command, place) != site)
            place++;
        if (!place)
            add_passes(planning, site, target);
        target.turn = place + 1;
    }
    target.fallback_turn = needs_command ? turn_among(same_site, site) : 0;
    add_passes(planning, site, target);
}

json_t *plan_make(const struct sweep *sweep)
{
    const struct sweep_settings *settings = &sweep->settings;
    struct planning planning = {settings, json_array(), .digest = settings->persistent};
    json_t *report = sweep->report, *sites = pools_merge(sweep->tasks, sweep->sites);
    json_t *same_site = group_by(sites, MEMBER(key)),
           *same_command = group_by(sites, MEMBER(key_in_command));

    FOR_EACH_JSON (site, sites) {
        int call = names_find(NAMES(catalog_calls), get_text(site, MEMBER(call)));
        if (call >= 0 && settings->calls[call])
            add_site(&planning, site, json_object_get(same_site, get_text(site, MEMBER(key))),
                     json_object_get(same_command, get_text(site, MEMBER(key_in_command))));
    }
    set_number(report, MEMBER(planned), planning.count);
    set_value(report, MEMBER(plan), json_sprintf("%016" PRIx64, planning.digest));
    if (!planning.count && !sweep->scenario.allow_no_gpu)
        account_add_error(report,
                          options_get(sweep->options, OPTION_CALLS)
                              ? "the command made none of the --calls, so nothing was checked"
                              : "the command made no call that can fail, so nothing was checked");
    if (planning.cut_off)
        append_text(get_value(report, MEMBER(warnings)),
                    "%" PRIu64 " calls have a stack that cannot be read to its end, so each is a "
                    "point of its own",
                    planning.cut_off);
    json_decref(sites);
    json_decref(same_site);
    json_decref(same_command);
    return planning.points;
}

void plan_drop_hints(json_t *point)
{
    remove_member(point, MEMBER(fallback));
    remove_member(point, MEMBER(looser));
    remove_member(point, MEMBER(on_worker));
}
