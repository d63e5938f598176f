#include "core/process.h"

#include "core/budget.h"
#include "core/fault.h"
#include "core/helper.h"
#include "core/incident.h"
#include "core/stack.h"
#include "core/standalone.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_COMMAND 4096
#define MAX_END_HOOKS 4

struct process process;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static char *run_folder; /* NULL without a runner */
static char command[LONGEST_COMMAND];
static bool started, usable;
static pid_t ledger_owner;
static void (*end_hooks[MAX_END_HOOKS])(void);

static void read_command(void)
{
    int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, command, sizeof command - 1);

    if (file >= 0)
        close(file);
    while (length > 0 && !command[length - 1])
        length--;
    if (length <= 0)
        snprintf(command, sizeof command, "%s", program_invocation_name);
    for (ssize_t i = 0; i < length; i++)
        if (!command[i])
            command[i] = ' ';
}

static void begin_ledger(void)
{
    int saved_errno = errno;
    struct ledger_header *ledger = ledger_open(usable ? run_folder : NULL);

    if (*ledger->trouble && run_folder && setup_store_trouble(run_folder, ledger->trouble) < 0) {
        helper_say("%s", ledger->trouble);
        usable = false;
    }
    if (!*ledger->trouble && usable && run_folder)
        setup_count_ledger(run_folder);
    ledger->command = ledger_add_text(command);
    ledger_owner = getpid();
    stack_forget();
    budget_forget();
    incident_forget();
    fault_arm(command);
    __atomic_store_n(&process.ledger, ledger, __ATOMIC_RELEASE);
    errno = saved_errno;
}

void process_lock(void)
{
    pthread_mutex_lock(&lock);
    if (!process.ledger)
        begin_ledger();
}

void process_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void in_forked_child(void)
{
    process.ledger = NULL;
    process.epoch++;
    process_unlock();
}

static void start(void)
{
    const char *folder = secure_getenv(RUN_FOLDER_VARIABLE);
    struct problem problem;

    read_command();
    if (folder && *folder) {
        run_folder = strdup(folder);
        usable = (run_folder ? setup_fetch(&process.setup, folder, &problem)
                             : problem_no_memory(&problem)) == 0;
    } else {
        usable = standalone_load(&process.setup, &problem) == 0;
    }
    if (!usable)
        helper_say("%s", problem.text);
    pthread_atfork(before_fork, process_unlock, in_forked_child);
    started = true;
}

bool process_start(void)
{
    pthread_once(&once, start);
    process_lock();
    process_unlock();
    return usable;
}

void process_trouble(const char *message)
{
    process_lock();
    ledger_trouble("%s", message);
    process_unlock();
}

void process_at_end(void (*hook)(void))
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_END_HOOKS; i++) {
        if (!end_hooks[i] || end_hooks[i] == hook) {
            end_hooks[i] = hook;
            break;
        }
    }
    process_unlock();
}

static void end(int status, void *unused)
{
    (void)unused;
    if (!process.ledger || ledger_owner != getpid())
        return;
    for (size_t i = 0; i < MAX_END_HOOKS && end_hooks[i]; i++)
        end_hooks[i]();
    process_lock();
    process.ledger->life.ending = ENDING_EXIT;
    int verdict = !usable      ? STATUS_ERROR
                  : run_folder ? STATUS_PASS
                               : standalone_judge(process.ledger, status & 0xff);
    process_unlock();
    if (verdict != STATUS_PASS && (status & 0xff) == 0) {
        fflush(NULL);
        _exit(verdict);
    }
}

/* Other libraries' destructors may follow this one; a handler registered now follows them all. */
__attribute__((destructor)) static void schedule_end(void)
{
    if (started)
        on_exit(end, NULL);
}
