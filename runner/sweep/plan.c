#include "runner/sweep/plan.h"

#include "common/util/map.h"
#include "common/util/names.h"
#include "runner/read/sites.h"

#include <inttypes.h>
#include <stdlib.h>

struct planning {
    const struct sweep_settings *settings;
    json_t *points;
    uint64_t count, digest;
};

/* How a rule singles out one of the processes that share a site. */
struct aim {
    const char *key;
    uint64_t turn;          /* 0 for all that have this key */
    uint64_t fallback_turn; /* among those of any command line; 0 if the key is for all already */
};

static void set_rule(json_t *point, struct member member, const struct sweep_settings *settings,
                     const char *key, uint64_t turn)
{
    const char *call = get_text(point, MEMBER(call));
    char *occurrence = turn ? must_print(",occurrence=%" PRIu64, turn) : must_print("%s", "");
    char *then = settings->persistent ? must_print(",then=%s+%s", call, settings->lasting)
                                      : must_print("%s", "");

    set_value(point, member,
              json_sprintf("%s:%" PRIu64 ",site=%s%s%s", call, get_number(point, MEMBER(pass)), key,
                           occurrence, then));
    free(occurrence);
    free(then);
}

static void add_point(struct planning *planning, json_t *site, struct aim aim, uint64_t pass)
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
    set_number(point, MEMBER(turn), aim.turn);
    set_shared(point, MEMBER(at), tick ? tick : json_null());
    set_rule(point, MEMBER(rule), settings, aim.key, aim.turn);
    if (aim.fallback_turn)
        set_rule(point, MEMBER(fallback), settings, get_text(site, MEMBER(key)), aim.fallback_turn);
}

static void add_passes(struct planning *planning, json_t *site, struct aim aim)
{
    uint64_t passes = get_number(site, MEMBER(passes));

    for (uint64_t pass = 1; pass <= passes; pass++) {
        if (pass > 2 && !planning->settings->every_call)
            pass = passes;
        add_point(planning, site, aim, pass);
    }
}

/* From 1, by when each of the group reached the site. */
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

/* A command line tells processes apart whatever their order, but it may hold a temporary name; so
 * it is used only where it is needed, with a fallback. Processes with one command line go by their
 * order, and since they may race for it, they are also all failed at once. */
static void add_site(struct planning *planning, json_t *site, json_t *sharers, json_t *twins)
{
    bool needs_command = json_array_size(twins) < json_array_size(sharers);
    struct aim aim = {.key = get_text(site, needs_command ? MEMBER(key_in_command) : MEMBER(key))};
    size_t place = 0;

    if (json_array_size(twins) > 1) {
        while (json_array_get(twins, place) != site)
            place++;
        if (!place)
            add_passes(planning, site, aim);
        aim.turn = place + 1;
    }
    aim.fallback_turn = needs_command ? turn_among(sharers, site) : 0;
    add_passes(planning, site, aim);
}

json_t *plan_make(json_t *report, json_t *sites, const struct sweep_settings *settings)
{
    struct planning planning = {settings, json_array(), 0, settings->persistent};
    json_t *sharers = group_by(sites, MEMBER(key)),
           *twins = group_by(sites, MEMBER(key_in_command));

    FOR_EACH_JSON (site, sites) {
        int call = names_find(NAMES(catalog_calls), get_text(site, MEMBER(call)));
        if (call >= 0 && settings->calls[call])
            add_site(&planning, site, json_object_get(sharers, get_text(site, MEMBER(key))),
                     json_object_get(twins, get_text(site, MEMBER(key_in_command))));
    }
    set_number(report, MEMBER(planned), planning.count);
    set_value(report, MEMBER(plan), json_sprintf("%016" PRIx64, planning.digest));
    json_decref(sharers);
    json_decref(twins);
    return planning.points;
}
