#include "runner/run/trial.h"

#include "common/format/crash_format.h"
#include "common/format/ending.h"
#include "common/util/clock.h"
#include "runner/judge/verdict.h"
#include "runner/read/account.h"
#include "runner/run/descendants.h"
#include "runner/run/folder.h"
#include "runner/run/held_signals.h"
#include "runner/util/output.h"
#include "runner/write/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_DEADLINE UINT64_MAX
#define TERMINATION_PATIENCE_MS 2000
#define KILL_PATIENCE_MS 10000
#define POLL_MS 10

struct watch {
    const char *folder;
    bool is_unattended;
    struct held_signals signals;
    pid_t child; /* 0 once it has ended */
    struct outcome outcome;
};

/* Signals wait until we ask for them, so that none can end us while the folder exists. */
static void hold_signals(struct watch *watch)
{
    static const int held[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,  SIGTERM,
                               SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGPIPE};

    sigemptyset(&watch->signals.set);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        sigaddset(&watch->signals.set, held[i]);
    signals_hold(&watch->signals);
}

static void detach(void)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

static _Noreturn void become_command(const struct watch *watch, const struct trial *trial,
                                     int error_pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals_restore(&watch->signals);
    if (trial->input)
        dup2(trial->input, STDIN_FILENO);
    if (trial->is_unattended)
        detach();
    folder_enter(trial->scenario);
    if (!trial->working_folder || chdir(trial->working_folder) == 0)
        execvp(trial->command[0], trial->command);
    int error = errno;
    _exit(write(error_pipe, &error, sizeof error) < 0 ? STATUS_ERROR : STATUS_NOT_FOUND);
}

static int start(struct watch *watch, const struct trial *trial, struct problem *problem)
{
    int ends[2];

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (pipe2(ends, O_CLOEXEC) < 0)
        return problem_set(problem, "cannot start the command: %s", strerror(errno));
    fflush(NULL);
    watch->child = fork();
    if (!watch->child)
        become_command(watch, trial, ends[1]);
    int result = watch->child < 0
                     ? problem_set(problem, "cannot start the command: %s", strerror(errno))
                     : 0;
    close(ends[1]);
    if (read(ends[0], &watch->outcome.start_error, sizeof(int)) != sizeof(int))
        watch->outcome.start_error = 0;
    close(ends[0]);
    return result;
}

/* Returns whether any child is left. */
static bool reap(struct watch *watch)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        ending_note_death(watch->folder, pid, signal);
        if (pid == watch->child) {
            watch->child = 0;
            watch->outcome.signal = signal;
            watch->outcome.code = signal ? 0 : WEXITSTATUS(status);
        }
    }
    return pid == 0;
}

static bool asks_to_stop(int signal)
{
    struct sigaction action;

    sigaction(signal, NULL, &action);
    return action.sa_handler != SIG_IGN &&
           (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT);
}

/* Sleeps until a signal comes or the deadline passes, and hands the signal on. */
static void pause_until(struct watch *watch, uint64_t deadline)
{
    struct timespec span = clock_span(deadline - min_u64(deadline, clock_ms()));
    siginfo_t info;
    int signal = sigtimedwait(&watch->signals.set, &info, deadline == NO_DEADLINE ? NULL : &span);

    if (signal <= 0 || signal == SIGCHLD)
        return;
    if (asks_to_stop(signal))
        watch->outcome.interrupted = signal;
    if (info.si_code == SI_KERNEL && signal != SIGHUP) /* the terminal told the whole group */
        return;
    if (watch->child)
        kill(watch->child, signal);
    else
        descendants_signal(signal);
}

/* Returns whether every descendant ended in time. */
static bool wait_for_all(struct watch *watch, uint64_t patience_ms, int repeated_signal)
{
    uint64_t deadline = clock_ms() + patience_ms;

    for (bool any_left; (any_left = reap(watch)) || folder_is_in_use();) {
        if (clock_ms() >= deadline)
            return !any_left;
        if (repeated_signal)
            descendants_signal(repeated_signal);
        pause_until(watch, any_left && !repeated_signal ? deadline : clock_ms() + POLL_MS);
    }
    return true;
}

static void end_all(struct watch *watch)
{
    if (watch->child)
        kill(watch->child, SIGCONT);
    bool has_hung = watch->outcome.timed_out || watch->outcome.outlived;
    descendants_signal(watch->is_unattended && has_hung ? HANG_SIGNAL : SIGTERM);
    if (!wait_for_all(watch, TERMINATION_PATIENCE_MS, 0))
        wait_for_all(watch, KILL_PATIENCE_MS, SIGKILL);
}

static void supervise(struct watch *watch, const struct scenario *scenario, json_t *report)
{
    uint64_t deadline = scenario->timeout_ms ? clock_ms() + scenario->timeout_ms : NO_DEADLINE;

    while (reap(watch) && watch->child && clock_ms() < deadline &&
           !(watch->is_unattended && watch->outcome.interrupted))
        pause_until(watch, deadline);
    watch->outcome.timed_out = watch->child && clock_ms() >= deadline;
    bool is_stopped = watch->outcome.timed_out || watch->outcome.interrupted;
    if (!is_stopped && wait_for_all(watch, scenario->grace_ms, 0))
        return;
    watch->outcome.outlived = !is_stopped && folder_is_in_use();
    if (watch->outcome.outlived && !watch->is_unattended)
        account_add_error(report, FOLDER_STILL_IN_USE);
    if (is_stopped || watch->outcome.outlived || watch->is_unattended)
        end_all(watch);
    else
        append_text(get_value(report, MEMBER(warnings)),
                    "the command left processes running; what they do from now on is not checked");
}

int trial_check(const struct scenario *scenario, struct problem *problem)
{
    if (verdict_check_baseline(scenario, problem) < 0 || output_check(scenario->trace, problem) < 0)
        return -EINVAL;
    return formats_check(scenario->outputs, problem);
}

json_t *trial_run(struct trial *trial)
{
    const struct scenario *scenario = trial->scenario;
    json_t *report = account_start(&scenario->setup);
    struct watch watch = {.is_unattended = trial->is_unattended};
    struct problem problem;

    hold_signals(&watch);
    watch.folder = folder_create(scenario, &problem);
    if (watch.folder && start(&watch, trial, &problem) == 0) {
        supervise(&watch, scenario, report);
        folder_read(report, scenario);
    } else {
        account_add_error(report, problem.text);
    }
    folder_remove();
    verdict_reach(report, scenario, trial->command[0], watch.outcome);
    formats_write_all(report, scenario->outputs);
    signals_restore(&watch.signals);
    trial->outcome = watch.outcome;
    return report;
}
