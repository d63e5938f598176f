#include "tracker/scope.h"

#include "tracker/growth.h"
#include "tracker/interruptions.h"
#include "tracker/process.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define DEEPEST 64
#define LONGEST_NAME 200

struct scope {
    uint64_t group;
    uint64_t id; /* 0 if it was pushed */
    struct scope *next_started;
    struct nest *nest; /* NULL once its thread has ended */
    struct loop *loop;
    char name[];
};

/* One thread's scopes. */
struct nest {
    struct scope *open[DEEPEST];
    size_t depth;
    size_t too_deep; /* pushes that are only counted */
    cell_id path;
    unsigned epoch;
};

bool scope_ever_opened;

static pthread_key_t nest_key;
static struct scope *started;
static uint64_t last_started;
static char joined[DEEPEST * (LONGEST_NAME + 1) + 1];

static struct nest *own_nest(void)
{
    return scope_ever_opened ? pthread_getspecific(nest_key) : NULL;
}

static void end_thread(void *value)
{
    struct nest *nest = value;

    process_lock();
    for (size_t i = 0; i < nest->depth; i++) {
        nest->open[i]->nest = NULL;
        if (!nest->open[i]->id)
            free(nest->open[i]);
    }
    process_unlock();
    free(nest);
}

static struct nest *need_nest(void)
{
    if (!scope_ever_opened && pthread_key_create(&nest_key, end_thread) != 0)
        return NULL;
    scope_ever_opened = true;
    struct nest *nest = own_nest();
    if (nest)
        return nest;
    nest = calloc(1, sizeof *nest);
    if (nest && pthread_setspecific(nest_key, nest) == 0)
        return nest;
    free(nest);
    return NULL;
}

static char *join_names(const struct nest *nest)
{
    char *end = joined;

    *end = '\0';
    for (size_t i = 0; i < nest->depth; i++)
        end = stpcpy(stpcpy(end, i ? "/" : ""), nest->open[i]->name);
    return joined;
}

/* "step 7" and "step 8" are two turns of one loop; "conv1" and "conv2" are not. */
static char *fold_numbers(char *path)
{
    char *end = path;
    bool in_word = false;

    for (const char *at = path; *at;) {
        if (!in_word && isdigit((unsigned char)*at)) {
            at += strspn(at, "0123456789");
            *end++ = '#';
        } else {
            in_word = isalnum((unsigned char)*at);
            *end++ = *at++;
        }
    }
    *end = '\0';
    return path;
}

static struct scope *open_scope(struct nest *nest, uint64_t group, const char *name)
{
    size_t length = strnlen(name, LONGEST_NAME);
    struct scope *scope = nest ? calloc(1, sizeof *scope + length + 1) : NULL;

    if (scope) {
        memcpy(scope->name, name, length);
        scope->group = group;
        scope->nest = nest;
        nest->open[nest->depth++] = scope;
        nest->path = 0;
        scope->loop = growth_find_loop(fold_numbers(join_names(nest)));
    }
    if (!scope || !scope->loop)
        ledger_internal_error(NO_HOST_MEMORY);
    return scope;
}

static void close_scope(struct scope *scope)
{
    struct nest *nest = scope->nest;

    if (nest) {
        size_t kept = 0;
        for (size_t i = 0; i < nest->depth; i++)
            if (nest->open[i] != scope)
                nest->open[kept++] = nest->open[i];
        nest->depth = kept;
        nest->path = 0;
    }
    growth_end_scope(scope->loop);
    free(scope);
}

/* Returns how many the group has, and sets the innermost. */
static int find_pushed(const struct nest *nest, uint64_t group, struct scope **innermost)
{
    int count = 0;

    for (size_t i = 0; nest && i < nest->depth; i++) {
        if (!nest->open[i]->id && nest->open[i]->group == group) {
            *innermost = nest->open[i];
            count++;
        }
    }
    return count;
}

int scope_push(uint64_t group, const char *name)
{
    DEFER_INTERRUPTIONS();
    struct scope *innermost;

    process_start();
    process_lock();
    struct nest *nest = need_nest();
    int level = find_pushed(nest, group, &innermost);
    if (nest && (nest->depth == DEEPEST || nest->too_deep))
        level += (int)min_u64(nest->too_deep++, INT16_MAX);
    else if (!open_scope(nest, group, name))
        level = -ENOMEM;
    process_unlock();
    return level;
}

int scope_pop(uint64_t group)
{
    DEFER_INTERRUPTIONS();
    struct scope *innermost = NULL;

    process_start();
    process_lock();
    struct nest *nest = own_nest();
    int level = find_pushed(nest, group, &innermost) - 1;
    if (nest && nest->too_deep)
        level += (int)min_u64(nest->too_deep--, INT16_MAX);
    else if (innermost)
        close_scope(innermost);
    process_unlock();
    return level < 0 ? -ENOENT : level;
}

uint64_t scope_start(const char *name)
{
    DEFER_INTERRUPTIONS();
    process_start();
    process_lock();
    struct nest *nest = need_nest();
    struct scope *scope = nest && nest->depth == DEEPEST ? NULL : open_scope(nest, 0, name);
    uint64_t id = scope ? ++last_started : 0;
    if (scope) {
        scope->id = id;
        scope->next_started = started;
        started = scope;
    }
    process_unlock();
    return id;
}

void scope_end(uint64_t id)
{
    DEFER_INTERRUPTIONS();
    process_start();
    process_lock();
    struct scope **link = &started;
    while (*link && (*link)->id != id)
        link = &(*link)->next_started;
    struct scope *scope = *link;
    if (scope) {
        *link = scope->next_started;
        close_scope(scope);
    }
    process_unlock();
}

cell_id scope_path(void)
{
    struct nest *nest = own_nest();

    if (!nest || !nest->depth)
        return 0;
    if (!nest->path || nest->epoch != process.epoch)
        nest->path = ledger_add_text(join_names(nest));
    nest->epoch = process.epoch;
    return nest->path;
}

bool scope_matches(const char *pattern)
{
    const struct nest *nest = own_nest();

    for (const char *at = nest && nest->depth ? join_names(nest) : NULL; at;
         at = strchr(at, '/'), at += at != NULL) {
        size_t length = strlen(pattern); /* a name may hold a glob's brackets */
        if (fnmatch(pattern, at, FNM_LEADING_DIR) == 0 ||
            (strncmp(at, pattern, length) == 0 && (!at[length] || at[length] == '/')))
            return true;
    }
    return false;
}

struct loop *scope_loop(size_t level)
{
    const struct nest *nest = own_nest();
    return nest && level < nest->depth ? nest->open[level]->loop : NULL;
}
