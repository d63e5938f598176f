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
    struct thread_scopes *thread; /* NULL once its thread has ended */
    struct loop *loop;
    char name[];
};

struct thread_scopes {
    struct scope *open[DEEPEST];
    size_t depth;
    size_t too_deep; /* pushes that are only counted */
    cell_id path;
    unsigned epoch;
};

bool scope_ever_opened;

static pthread_key_t thread_key;
static struct scope *started;
static uint64_t last_started;
static char joined[DEEPEST * (LONGEST_NAME + 1) + 1];

static struct thread_scopes *own_scopes(void)
{
    return scope_ever_opened ? pthread_getspecific(thread_key) : NULL;
}

static void end_thread(void *value)
{
    struct thread_scopes *thread = value;

    process_lock();
    for (size_t i = 0; i < thread->depth; i++) {
        thread->open[i]->thread = NULL;
        if (!thread->open[i]->id)
            free(thread->open[i]);
    }
    process_unlock();
    free(thread);
}

static struct thread_scopes *need_scopes(void)
{
    if (!scope_ever_opened && pthread_key_create(&thread_key, end_thread) != 0)
        return NULL;
    scope_ever_opened = true;
    struct thread_scopes *thread = own_scopes();
    if (thread)
        return thread;
    thread = calloc(1, sizeof *thread);
    if (thread && pthread_setspecific(thread_key, thread) == 0)
        return thread;
    free(thread);
    return NULL;
}

static char *join_names(const struct thread_scopes *thread)
{
    char *end = joined;

    *end = '\0';
    for (size_t i = 0; i < thread->depth; i++)
        end = stpcpy(stpcpy(end, i ? "/" : ""), thread->open[i]->name);
    return joined;
}

/* "step 7" and "step 8" are two iterations of one loop; "conv1" and "conv2" are not. */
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

static struct scope *open_scope(struct thread_scopes *thread, uint64_t group, const char *name)
{
    size_t length = strnlen(name, LONGEST_NAME);
    struct scope *scope = thread ? calloc(1, sizeof *scope + length + 1) : NULL;

    if (scope) {
        memcpy(scope->name, name, length);
        scope->group = group;
        scope->thread = thread;
        thread->open[thread->depth++] = scope;
        thread->path = 0;
        scope->loop = growth_find_loop(fold_numbers(join_names(thread)));
    }
    if (!scope || !scope->loop)
        ledger_internal_error(NO_HOST_MEMORY);
    return scope;
}

static void close_scope(struct scope *scope)
{
    struct thread_scopes *thread = scope->thread;

    if (thread) {
        size_t kept = 0;
        for (size_t i = 0; i < thread->depth; i++)
            if (thread->open[i] != scope)
                thread->open[kept++] = thread->open[i];
        thread->depth = kept;
        thread->path = 0;
    }
    growth_end_scope(scope->loop);
    free(scope);
}

/* Returns how many the group has, and sets the innermost. */
static int find_pushed(const struct thread_scopes *thread, uint64_t group, struct scope **innermost)
{
    int count = 0;

    for (size_t i = 0; thread && i < thread->depth; i++) {
        if (!thread->open[i]->id && thread->open[i]->group == group) {
            *innermost = thread->open[i];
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
    struct thread_scopes *thread = need_scopes();
    int level = find_pushed(thread, group, &innermost);
    if (thread && (thread->depth == DEEPEST || thread->too_deep))
        level += (int)min_u64(thread->too_deep++, INT16_MAX);
    else if (!open_scope(thread, group, name))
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
    struct thread_scopes *thread = own_scopes();
    int level = find_pushed(thread, group, &innermost) - 1;
    if (thread && thread->too_deep)
        level += (int)min_u64(thread->too_deep--, INT16_MAX);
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
    struct thread_scopes *thread = need_scopes();
    struct scope *scope = thread && thread->depth == DEEPEST ? NULL : open_scope(thread, 0, name);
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
    struct thread_scopes *thread = own_scopes();

    if (!thread || !thread->depth)
        return 0;
    if (!thread->path || thread->epoch != process.epoch)
        thread->path = ledger_add_text(join_names(thread));
    thread->epoch = process.epoch;
    return thread->path;
}

bool scope_matches(const char *pattern)
{
    const struct thread_scopes *thread = own_scopes();

    for (const char *at = thread && thread->depth ? join_names(thread) : NULL; at;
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
    const struct thread_scopes *thread = own_scopes();
    return thread && level < thread->depth ? thread->open[level]->loop : NULL;
}
