#include "runner/sweep/pools.h"

#include "common/format/ledger_format.h"
#include "common/scenario/rule.h"
#include "common/util/text.h"
#include "runner/read/tasks.h"
#include "runner/sweep/stacks.h"

#include <stdlib.h>

static json_t *stack_of(const json_t *site)
{
    return get_value(site, MEMBER(stack));
}

static uint64_t hash_member(uint64_t hash, const json_t *object, struct member member)
{
    return hash_bytes(hash, get_text(object, member), strlen(get_text(object, member)) + 1);
}

static uint64_t hash_process(const json_t *site)
{
    return hash_member(get_number(site, MEMBER(occurrence)), site, MEMBER(process));
}

static uint64_t hash_call(const json_t *site, size_t depth)
{
    return stacks_hash(hash_member(hash_process(site), site, MEMBER(call)), stack_of(site), depth);
}

/* Threads are of one kind if they start in the same function. */
static uint64_t hash_thread_kind(const json_t *site)
{
    static const char *const starters[] = {"libstdc++", "libc++", NULL};
    const json_t *root = stacks_outer_frame(stack_of(site), 0);

    for (size_t i = 1; text_starts_with_any(get_text(root, MEMBER(module)), starters); i++)
        root = stacks_outer_frame(stack_of(site), i);
    return hash_member(hash_mix(hash_process(site), get_flag(site, MEMBER(on_worker))), root,
                       MEMBER(function));
}

static json_t *group_of(json_t *groups, uint64_t hash)
{
    struct hash_text key = stacks_hash_text(hash);

    if (!json_object_get(groups, key.text))
        json_object_set_new(groups, key.text, json_array());
    return json_object_get(groups, key.text);
}

static void add_task(json_t *tasks, json_t *stack, size_t depth)
{
    json_object_set_new(tasks, stacks_hash_text(stacks_hash(0, stack, depth)).text, json_true());
}

/* A program's own pool shows as a function in which some threads make all their calls, and which a
 * thread of another kind calls too. `kin` are the sites of one kind of thread. */
static void add_shared_tasks(json_t *tasks, json_t *kin, json_t *by_line)
{
    const json_t *first = json_array_get(kin, 0);
    uint64_t kind = hash_thread_kind(first);
    size_t trunk = SIZE_MAX;

    FOR_EACH_JSON (site, kin)
        trunk = min_u64(trunk, stacks_outer_match(stack_of(first), stack_of(site)));
    FOR_EACH_JSON (site, kin) {
        size_t shared = 0;
        FOR_EACH_JSON (other, group_of(by_line, hash_call(site, 1)))
            if (hash_thread_kind(other) != kind)
                shared = max_u64(shared, stacks_inner_match(stack_of(site), stack_of(other)));
        if (shared && json_array_size(stack_of(site)) - shared <= trunk)
            add_task(tasks, stack_of(site), shared);
    }
}

json_t *pools_find_tasks(json_t *sites)
{
    json_t *tasks = json_object(), *by_line = json_object(), *by_kind = json_object(), *kin;
    const char *kind;

    FOR_EACH_JSON (site, sites) {
        size_t depth = task_depth(stack_of(site));
        if (depth < json_array_size(stack_of(site))) {
            add_task(tasks, stack_of(site), depth);
        } else if (!get_flag(site, MEMBER(cut_off))) {
            json_array_append(group_of(by_line, hash_call(site, 1)), site);
            if (get_flag(site, MEMBER(on_worker)))
                json_array_append(group_of(by_kind, hash_thread_kind(site)), site);
        }
    }
    json_object_foreach (by_kind, kind, kin)
        add_shared_tasks(tasks, kin, by_line);
    json_decref(by_line);
    json_decref(by_kind);
    return tasks;
}

/* 0 if the stack is in none of these tasks. */
static size_t depth_in(const json_t *tasks, json_t *stack)
{
    uint64_t hash = 0;

    FOR_EACH_JSON (frame, json_object_size(tasks) ? stack : NULL) {
        hash = stacks_hash_frame(hash, frame);
        if (json_object_get(tasks, stacks_hash_text(hash).text))
            return frame_index + 1;
    }
    return 0;
}

json_t *pools_trim(const json_t *tasks, json_t *stack)
{
    json_t *trimmed = json_array();
    size_t depth = depth_in(tasks, stack);

    depth = depth ? depth : task_depth(stack);
    for (size_t i = 0; i < depth; i++)
        json_array_append(trimmed, json_array_get(stack, i));
    return trimmed;
}

static uint64_t prefix_key(const json_t *site, size_t depth)
{
    return (uint64_t)json_integer_value(
        json_array_get(get_value(site, MEMBER(prefixes)), depth - 1));
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* A task has several keys if the compiler made copies of it. NULL if a rule cannot hold them. */
static json_t *join_keys(json_t *members, size_t depth, const char *command)
{
    uint64_t keys[MOST_RULE_SITES];
    size_t count = 0;

    FOR_EACH_JSON (site, members) {
        uint64_t key = prefix_key(site, depth);
        key = command ? point_key_in(key, command) : key;
        if (bsearch(&key, keys, count, sizeof key, by_number))
            continue;
        if (count == MOST_RULE_SITES)
            return NULL;
        keys[count++] = key;
        qsort(keys, count, sizeof key, by_number);
    }
    char text[MOST_RULE_SITES * sizeof(struct hash_text)] = "", *end = text;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i ? "+" : ""), stacks_hash_text(keys[i]).text);
    return text_value(text);
}

static uint64_t tick_of(const json_t *site, uint64_t pass)
{
    return (uint64_t)json_integer_value(
        json_array_get(get_value(site, MEMBER(ticks)), min_u64(pass, 3) - 1));
}

/* The number of a site's first pass among those of all members; 0 if that depends on timing. */
static uint64_t serial_pass(const json_t *site, json_t *members)
{
    uint64_t pass = 1;

    FOR_EACH_JSON (other, members) {
        if (tick_of(other, get_number(other, MEMBER(passes))) < tick_of(site, 1))
            pass += get_number(other, MEMBER(passes));
        else if (other != site &&
                 tick_of(other, 1) <= tick_of(site, get_number(site, MEMBER(passes))))
            return 0;
    }
    return get_flag(site, MEMBER(on_worker)) ? 0 : pass;
}

/* NULL if they cannot be merged. */
static json_t *merge(const json_t *tasks, json_t *members)
{
    json_t *first = json_array_get(members, 0);
    size_t depth = depth_in(tasks, stack_of(first));
    json_t *key = join_keys(members, depth, NULL);

    if (!key)
        return NULL;
    json_t *merged = json_copy(first), *serial = set_list(merged, MEMBER(serial));
    set_value(merged, MEMBER(key), key);
    set_value(merged, MEMBER(key_in_command),
              join_keys(members, depth, get_text(first, MEMBER(process))));
    set_value(merged, MEMBER(stack), pools_trim(tasks, stack_of(first)));
    set_value(merged, MEMBER(pooled), json_true());
    set_number(merged, MEMBER(passes), 0);
    remove_member(merged, MEMBER(ticks));
    remove_member(merged, MEMBER(cut_off));
    remove_member(merged, MEMBER(looser));
    FOR_EACH_JSON (site, members) {
        add_number(merged, MEMBER(passes), get_number(site, MEMBER(passes)));
        set_number(
            merged, MEMBER(first_ns),
            min_u64(get_number(merged, MEMBER(first_ns)), get_number(site, MEMBER(first_ns))));
        json_array_append_new(serial, number_value(serial_pass(site, members)));
    }
    return merged;
}

static int by_key(const void *left, const void *right)
{
    return strcmp(get_text(*(json_t *const *)left, MEMBER(key)),
                  get_text(*(json_t *const *)right, MEMBER(key)));
}

/* Every shard must get the same order, whichever thread came first. */
static void append_in_order(json_t *list, json_t *sites)
{
    size_t count = json_array_size(sites);
    json_t **order = must_have(calloc(count + 1, sizeof(json_t *)));
    bool has_pool = false;

    FOR_EACH_JSON (site, sites) {
        order[site_index] = site;
        has_pool |= get_flag(site, MEMBER(pooled));
    }
    if (has_pool)
        qsort(order, count, sizeof(json_t *), by_key);
    for (size_t i = 0; i < count; i++)
        json_array_append(list, order[i]);
    free(order);
}

/* The fewest frames that no other site shares select the same calls of the clean run as all do. */
static void add_looser_keys(json_t *sites)
{
    struct map users = {0};

    FOR_EACH_JSON (site, sites) {
        for (size_t depth = 1; depth <= size_of(site, MEMBER(prefixes)); depth++) {
            uint64_t key = prefix_key(site, depth);
            if (depth == 1 || key != prefix_key(site, depth - 1)) /* not an inlined frame */
                must_succeed(map_put(&users, key, map_get(&users, key) + 1));
        }
    }
    FOR_EACH_JSON (site, sites)
        for (size_t depth = size_of(site, MEMBER(prefixes));
             depth && map_get(&users, prefix_key(site, depth)) == 1; depth--)
            set_text(site, MEMBER(looser), stacks_hash_text(prefix_key(site, depth)).text);
    map_clear(&users);
}

json_t *pools_merge(const json_t *tasks, json_t *sites)
{
    json_t *by_task = json_object(), *by_process = json_object(), *list = json_array(), *group;
    const char *key;

    add_looser_keys(sites);
    FOR_EACH_JSON (site, sites) {
        size_t depth = depth_in(tasks, stack_of(site));
        json_t *own = group_of(by_process, hash_process(site));
        json_array_append(depth ? group_of(by_task, hash_call(site, depth)) : own, site);
    }
    json_object_foreach (by_task, key, group) {
        json_t *own = group_of(by_process, hash_process(json_array_get(group, 0)));
        json_t *merged = merge(tasks, group);
        if (merged)
            json_array_append_new(own, merged);
        else
            json_array_extend(own, group);
    }
    json_object_foreach (by_process, key, group)
        append_in_order(list, group);
    json_decref(by_task);
    json_decref(by_process);
    return list;
}
