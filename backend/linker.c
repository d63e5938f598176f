#include "backend/linker.h"

#include "backend/stack.h"
#include "common/util/clock.h"
#include "tracker/callbacks.h"
#include "tracker/imports.h"
#include "tracker/message.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <unistd.h>

#define ERROR_SIZE 256
#define WARNING_MS 10000

enum operation { OPEN, FIND, CLOSE };

struct answer {
    void *value;
    char error[ERROR_SIZE]; /* dlerror's, or empty */
};

struct request {
    TAILQ_ENTRY(request) link;
    enum operation operation;
    void *library;
    int flags;
    unsigned users; /* the threads that await it or work on it */
    bool is_answered;
    struct answer answer;
    char name[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static TAILQ_HEAD(, request) requests = TAILQ_HEAD_INITIALIZER(requests);
static unsigned awaited; /* how many of those someone waits for */
static pid_t server_process;
static Dl_info pocl_place;
static uintptr_t pocl_end;
static _Thread_local char last_error[ERROR_SIZE];
static _Thread_local bool has_error;

static void perform(enum operation operation, void *library, const char *name, int flags,
                    struct answer *answer)
{
    *answer = (struct answer){0};
    if (operation == CLOSE)
        dlclose(library);
    else
        answer->value = operation == OPEN ? dlopen(name, flags) : dlsym(library, name);
    const char *error = dlerror();
    if (error)
        snprintf(answer->error, sizeof answer->error, "%s", error);
}

static void leave(struct request *request)
{
    if (!--request->users)
        free(request);
}

/* The caller holds the lock, which is released meanwhile. */
static void serve(struct request *request)
{
    struct answer answer;

    request->users++;
    pthread_mutex_unlock(&lock);
    perform(request->operation, request->library, request->name, request->flags, &answer);
    pthread_mutex_lock(&lock);
    bool is_first = !request->is_answered, opens = request->operation == OPEN;
    if (is_first) {
        request->answer = answer;
        request->is_answered = true;
        TAILQ_REMOVE(&requests, request, link);
        __atomic_sub_fetch(&awaited, request->operation != CLOSE, __ATOMIC_RELAXED);
        pthread_cond_broadcast(&changed);
    }
    leave(request);
    if (!is_first && opens && answer.value) {
        pthread_mutex_unlock(&lock);
        dlclose(answer.value);
        pthread_mutex_lock(&lock);
    }
}

/* Only this thread closes libraries, so none goes while it still looks for a symbol there. */
static void *serve_all(void *unused)
{
    pthread_setname_np(pthread_self(), "decoygpu-linker");
    pthread_mutex_lock(&lock);
    for (;;) {
        if (TAILQ_EMPTY(&requests))
            pthread_cond_wait(&changed, &lock);
        else
            /* A request is off the list before it is freed. */
            serve(TAILQ_FIRST(&requests)); /* NOLINT(clang-analyzer-unix.Malloc) */
    }
    return unused;
}

static void serve_awaited(void *unused)
{
    struct request *request;

    (void)unused;
    pthread_mutex_lock(&lock);
    TAILQ_FOREACH(request, &requests, link)
    {
        if (request->operation != CLOSE) {
            serve(request);
            break;
        }
    }
    pthread_mutex_unlock(&lock);
}

void linker_help(void)
{
    if (__atomic_load_n(&awaited, __ATOMIC_ACQUIRE) && server_process == getpid() &&
        backend_is_in_linker())
        backend_on_large_stack(serve_awaited, NULL);
}

static void await(const struct request *request)
{
    struct timespec deadline = clock_span(clock_ms() + WARNING_MS);

    while (!request->is_answered &&
           pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &deadline) == 0) {
    }
    if (!request->is_answered)
        message_print("warning: a kernel cannot be loaded while a library's constructor runs; one "
                      "that waits for a kernel must do so in a GPU call, on its own thread");
    while (!request->is_answered)
        pthread_cond_wait(&changed, &lock);
}

static void submit(struct request *request, struct answer *answer)
{
    pthread_mutex_lock(&lock);
    TAILQ_INSERT_TAIL(&requests, request, link);
    pthread_cond_broadcast(&changed);
    if (request->operation != CLOSE) {
        request->users++;
        __atomic_add_fetch(&awaited, 1, __ATOMIC_RELEASE);
        await(request);
        *answer = request->answer;
        leave(request);
    }
    pthread_mutex_unlock(&lock);
}

static void *ask(enum operation operation, void *library, const char *name, int flags)
{
    struct answer answer = {0};
    bool is_direct = server_process != getpid() || backend_is_in_linker();
    struct request *request = is_direct ? NULL : malloc(sizeof *request + strlen(name) + 1);

    if (request) {
        *request = (struct request){.operation = operation, .library = library, .flags = flags};
        memcpy(request->name, name, strlen(name) + 1);
        submit(request, &answer);
    } else {
        perform(operation, library, name, flags, &answer);
    }
    has_error = *answer.error;
    memcpy(last_error, answer.error, sizeof last_error);
    return answer.value;
}

static void *open_for_pocl(const char *path, int flags)
{
    return path ? ask(OPEN, NULL, path, flags) : dlopen(NULL, flags);
}

static void *find_for_pocl(void *library, const char *name)
{
    return ask(FIND, library, name, 0);
}

static int close_for_pocl(void *library)
{
    ask(CLOSE, library, "", 0);
    return 0;
}

static const char *error_for_pocl(void)
{
    bool had_error = has_error;

    has_error = false;
    return had_error ? last_error : NULL;
}

/* pocl asks for its own path, to find its headers, while it holds its compiler's lock. */
static int locate_for_pocl(const void *address, Dl_info *place)
{
    if (address < pocl_place.dli_fbase || (uintptr_t)address >= pocl_end)
        return dladdr(address, place);
    *place = (Dl_info){.dli_fname = pocl_place.dli_fname, .dli_fbase = pocl_place.dli_fbase};
    return 1;
}

void linker_take_over(const struct link_map *library, const Dl_info *place)
{
    if (!callbacks_start_thread(serve_all))
        return;
    server_process = getpid();
    pocl_place = *place;
    pocl_end = (uintptr_t)library->l_ld; /* which follows the code */
    imports_replace(library, "dlopen", (void *)open_for_pocl);
    imports_replace(library, "dlsym", (void *)find_for_pocl);
    imports_replace(library, "dlclose", (void *)close_for_pocl);
    imports_replace(library, "dlerror", (void *)error_for_pocl);
    imports_replace(library, "dladdr", (void *)locate_for_pocl);
}
