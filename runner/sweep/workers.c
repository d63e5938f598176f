#include "runner/sweep/workers.h"

#include "common/util/clock.h"
#include "runner/run/held_signals.h"
#include "runner/util/print.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define BAR_WIDTH 24

struct worker {
    pid_t pid; /* 0 if it is idle */
    int result;
    size_t index;
};

struct pool {
    const struct work *work;
    struct worker *workers;
    size_t started, running, done, failed;
    struct held_signals signals;
    uint64_t begun_ms;
    int interrupted;
};

static void draw(const struct pool *pool, bool is_over)
{
    size_t count = pool->work->count;
    uint64_t left_ms =
        (clock_ms() - pool->begun_ms) * (count - pool->done) / max_u64(pool->done, 1);
    char bar[BAR_WIDTH + 1] = "";

    if (!print_has_terminal())
        return;
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i * count < pool->done * BAR_WIDTH ? '#' : '.';
    fputs("\r\033[K", stderr);
    if (!is_over)
        fprintf(stderr, "[%s] %zu/%zu points, %zu failed, %" PRIu64 " s left", bar, pool->done,
                count, pool->failed, left_ms / 1000);
    fflush(stderr);
}

static void hold_signals(struct pool *pool)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action;

    sigemptyset(&pool->signals.set);
    sigaddset(&pool->signals.set, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (sigaction(stopping[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&pool->signals.set, stopping[i]);
    signals_hold(&pool->signals);
}

static _Noreturn void be_worker(const struct pool *pool, const struct worker *worker)
{
    setsid(); /* Ctrl-C must not look like the program's answer to a fault */
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signals_restore(&pool->signals);
    json_t *result = pool->work->perform(pool->work->context, worker->index);
    char *text = result ? json_dumps(result, JSON_COMPACT) : NULL;
    _exit(text && dprintf(worker->result, "%s", text) > 0 ? STATUS_PASS : STATUS_ERROR);
}

static void finish(struct pool *pool, struct worker *worker, bool succeeded)
{
    FILE *file = worker->result < 0 ? NULL : fdopen(worker->result, "r");
    json_t *result =
        succeeded && file && fseek(file, 0, SEEK_SET) == 0 ? json_loadf(file, 0, NULL) : NULL;

    if (file)
        fclose(file);
    if (result || !pool->interrupted)
        pool->failed += pool->work->gather(pool->work->context, worker->index, result);
    json_decref(result);
    worker->pid = 0;
    pool->running--;
    pool->done++;
}

static void start(struct pool *pool, struct worker *worker)
{
    *worker =
        (struct worker){.result = memfd_create("result", MFD_CLOEXEC), .index = pool->started++};
    pool->running++;
    worker->pid = worker->result < 0 ? -1 : fork();
    if (!worker->pid)
        be_worker(pool, worker);
    if (worker->pid < 0)
        finish(pool, worker, false);
}

static void await_one(struct pool *pool)
{
    int status, received = sigwaitinfo(&pool->signals.set, NULL);

    if (received > 0 && received != SIGCHLD)
        pool->interrupted = received;
    for (struct worker *worker = pool->workers; worker < pool->workers + pool->work->jobs;
         worker++) {
        if (worker->pid && waitpid(worker->pid, &status, WNOHANG) == worker->pid)
            finish(pool, worker, status == 0);
        else if (worker->pid && received == pool->interrupted)
            kill(worker->pid, SIGTERM);
    }
}

int workers_run(const struct work *work)
{
    struct pool pool = {.work = work,
                        .workers = must_have(calloc(work->jobs, sizeof *pool.workers)),
                        .begun_ms = clock_ms()};

    fflush(NULL);
    hold_signals(&pool);
    while (pool.running || (!pool.interrupted && pool.started < work->count)) {
        for (size_t i = 0; i < work->jobs && !pool.interrupted && pool.started < work->count; i++)
            if (!pool.workers[i].pid)
                start(&pool, &pool.workers[i]);
        draw(&pool, false);
        if (pool.running)
            await_one(&pool);
    }
    draw(&pool, true);
    signals_restore(&pool.signals);
    free(pool.workers);
    return pool.interrupted;
}
