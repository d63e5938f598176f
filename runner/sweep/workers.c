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

struct crew {
    const struct work *work;
    struct worker *workers;
    size_t started, running, done, failed;
    struct held_signals signals;
    uint64_t begun_ms;
    int interrupted;
};

static void draw(const struct crew *crew, bool is_over)
{
    size_t count = crew->work->count;
    uint64_t left_ms =
        (clock_ms() - crew->begun_ms) * (count - crew->done) / max_u64(crew->done, 1);
    char bar[BAR_WIDTH + 1] = "";

    if (!print_has_terminal())
        return;
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i * count < crew->done * BAR_WIDTH ? '#' : '.';
    fputs("\r\033[K", stderr);
    if (!is_over)
        fprintf(stderr, "[%s] %zu/%zu points, %zu failed, %" PRIu64 " s left", bar, crew->done,
                count, crew->failed, left_ms / 1000);
    fflush(stderr);
}

static void hold_signals(struct crew *crew)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    struct sigaction action;

    sigemptyset(&crew->signals.set);
    sigaddset(&crew->signals.set, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(stopping); i++)
        if (sigaction(stopping[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&crew->signals.set, stopping[i]);
    signals_hold(&crew->signals);
}

static _Noreturn void be_worker(const struct crew *crew, const struct worker *worker)
{
    setsid(); /* Ctrl-C must not look like the program's answer to a fault */
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signals_restore(&crew->signals);
    json_t *result = crew->work->perform(crew->work->context, worker->index);
    char *text = result ? json_dumps(result, JSON_COMPACT) : NULL;
    _exit(text && dprintf(worker->result, "%s", text) > 0 ? STATUS_PASS : STATUS_ERROR);
}

static void finish(struct crew *crew, struct worker *worker, bool succeeded)
{
    FILE *file = worker->result < 0 ? NULL : fdopen(worker->result, "r");
    json_t *result =
        succeeded && file && fseek(file, 0, SEEK_SET) == 0 ? json_loadf(file, 0, NULL) : NULL;

    if (file)
        fclose(file);
    if (result || !crew->interrupted)
        crew->failed += crew->work->gather(crew->work->context, worker->index, result);
    json_decref(result);
    worker->pid = 0;
    crew->running--;
    crew->done++;
}

static void start(struct crew *crew, struct worker *worker)
{
    *worker =
        (struct worker){.result = memfd_create("result", MFD_CLOEXEC), .index = crew->started++};
    crew->running++;
    worker->pid = worker->result < 0 ? -1 : fork();
    if (!worker->pid)
        be_worker(crew, worker);
    if (worker->pid < 0)
        finish(crew, worker, false);
}

static void await_one(struct crew *crew)
{
    int status, received = sigwaitinfo(&crew->signals.set, NULL);

    if (received > 0 && received != SIGCHLD)
        crew->interrupted = received;
    for (struct worker *worker = crew->workers; worker < crew->workers + crew->work->jobs;
         worker++) {
        if (worker->pid && waitpid(worker->pid, &status, WNOHANG) == worker->pid)
            finish(crew, worker, status == 0);
        else if (worker->pid && received == crew->interrupted)
            kill(worker->pid, SIGTERM);
    }
}

int workers_run(const struct work *work)
{
    struct crew crew = {.work = work,
                        .workers = must_have(calloc(work->jobs, sizeof *crew.workers)),
                        .begun_ms = clock_ms()};

    fflush(NULL);
    hold_signals(&crew);
    while (crew.running || (!crew.interrupted && crew.started < work->count)) {
        for (size_t i = 0; i < work->jobs && !crew.interrupted && crew.started < work->count; i++)
            if (!crew.workers[i].pid)
                start(&crew, &crew.workers[i]);
        draw(&crew, false);
        if (crew.running)
            await_one(&crew);
    }
    draw(&crew, true);
    signals_restore(&crew.signals);
    free(crew.workers);
    return crew.interrupted;
}
