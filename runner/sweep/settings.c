#include "runner/sweep/settings.h"

#include "common/scenario/rule.h"
#include "common/util/cores.h"
#include "common/util/names.h"
#include "common/util/quantity.h"
#include "runner/util/must.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MOST_JOBS 512
#define MOST_SHARDS 100000

/* Not queries, retains and releases: a program must be able to clean up. */
#define WORKING_CALLS "alloc+create+enqueue+transfer+launch+build+sync"

static bool is_release(size_t call)
{
    return catalog_calls[call].classes & CLASS_RELEASE;
}

/* Release calls are chosen only with --release-calls, or by a pattern that matches nothing else.
 * A call that has no documented error is chosen only by its name. */
static int add_calls(struct sweep_settings *settings, const char *pattern, bool with_releases,
                     struct problem *problem)
{
    bool chosen[CALL_COUNT], has_others = false;

    if (rule_choose_calls(pattern, chosen, problem) < 0)
        return problem_prefix(problem, "--calls: ");
    for (size_t call = 0; call < CALL_COUNT; call++)
        has_others |= chosen[call] && !is_release(call);
    for (size_t call = 0; call < CALL_COUNT; call++)
        settings->calls[call] |= chosen[call] &&
                                 (!is_release(call) || with_releases || !has_others) &&
                                 (catalog_documented_error((enum call_id)call) ||
                                  names_equal(pattern, catalog_calls[call].name));
    return 0;
}

static int read_calls(struct sweep_settings *settings, const struct text_list *given,
                      bool with_releases, struct problem *problem)
{
    int result = 0;

    if (!given->count) {
        strcpy(settings->persistent_calls, WORKING_CALLS);
        return add_calls(settings, "*", with_releases, problem);
    }
    for (size_t i = 0; result == 0 && i < given->count; i++) {
        char *copy = must_format("%s", given->items[i]);
        for (char *rest = copy; result == 0 && rest;) {
            const char *pattern = text_trim(strsep(&rest, ",+"));
            size_t length = strlen(settings->persistent_calls),
                   room = sizeof settings->persistent_calls - length;
            result = add_calls(settings, pattern, with_releases, problem);
            if ((size_t)snprintf(settings->persistent_calls + length, room, "%s%s",
                                 length ? "+" : "", pattern) >= room &&
                settings->persistent)
                result = problem_set(problem, "--calls is too long for --persistent; use globs");
        }
        free(copy);
    }
    return result;
}

static int read_shard(struct sweep_settings *settings, const char *text, struct problem *problem)
{
    char *copy = must_format("%s", text), *count = copy;
    const char *index = strsep(&count, "/");
    bool is_valid = count &&
                    quantity_count(count, 1, MOST_SHARDS, &settings->shard_count, problem) == 0 &&
                    quantity_count(index, 1, settings->shard_count, &settings->shard, problem) == 0;

    free(copy);
    return is_valid
               ? 0
               : problem_set(problem, "--shard: \"%s\" is not I/N with I from 1 to N, such as 1/4",
                             text);
}

static int read_switch(const struct options *options, enum option option, bool *on,
                       struct problem *problem)
{
    const char *text = options_get(options, option);

    if (text && quantity_switch(text, on, problem) < 0)
        return problem_prefix(problem, "%s: ", option_table[option].name);
    return 0;
}

static int check_search(const struct options *options, struct problem *problem)
{
    for (enum option option = FIRST_SWEEP_OPTION; option < OPTION_MEMORY_SEARCH; option++)
        if (option != OPTION_JOBS && options_get(options, option))
            return problem_set(problem, "--memory-search fails no calls, and does not take %s",
                               option_table[option].name);
    return 0;
}

int settings_read(struct sweep_settings *settings, const struct options *options,
                  struct problem *problem)
{
    const char *jobs = options_get(options, OPTION_JOBS),
               *shard = options_get(options, OPTION_SHARD);
    bool with_releases = false;

    *settings = (struct sweep_settings){0};
    settings->cores = cores_allowed(1);
    settings->jobs = min_u64(settings->cores, MOST_JOBS);
    if (jobs && quantity_count(jobs, 1, MOST_JOBS, &settings->jobs, problem) < 0)
        return problem_prefix(problem, "--jobs: ");
    if (read_switch(options, OPTION_RELEASE_CALLS, &with_releases, problem) < 0 ||
        read_switch(options, OPTION_EVERY_CALL, &settings->every_call, problem) < 0 ||
        read_switch(options, OPTION_PERSISTENT, &settings->persistent, problem) < 0 ||
        read_switch(options, OPTION_ALLOW_EXIT_LEAKS, &settings->allow_exit_leaks, problem) < 0 ||
        read_switch(options, OPTION_ALLOW_UNREACHED, &settings->allow_unreached, problem) < 0 ||
        read_switch(options, OPTION_LIST, &settings->list, problem) < 0 ||
        read_switch(options, OPTION_MEMORY_SEARCH, &settings->memory_search, problem) < 0 ||
        (shard && read_shard(settings, shard, problem) < 0) ||
        (settings->memory_search && check_search(options, problem) < 0))
        return -EINVAL;
    return read_calls(settings, &options->values[OPTION_CALLS], with_releases, problem);
}
