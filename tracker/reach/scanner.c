#include "tracker/reach/scanner.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_SIZE ((size_t)256 << 10)

/* glibc's other names for these, which the sanitizers leave alone. ThreadSanitizer takes any clone
 * for a fork, and has one table of handlers for all that share its memory. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __clone(int (*body)(void *), void *stack, int flags, void *data, ...);
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static struct {
    void (*work)(void);
    void (*handler_step)(ucontext_t *, void *);
    ucontext_t after_try;
    volatile bool is_trying, has_finished;
    void *handler_data;
} scanner;

void scanner_give_up(void)
{
    for (;;)
        syscall(SYS_exit, 0);
}

void scanner_set_deadline(unsigned seconds)
{
    alarm(seconds);
}

static void handle(int number, siginfo_t *info, void *context)
{
    (void)info;
    if (number == SIGUSR1 && scanner.handler_step)
        scanner.handler_step(context, scanner.handler_data);
    else if (number == SIGUSR1)
        return;
    if (scanner.is_trying && number != SIGALRM)
        setcontext(&scanner.after_try);
    scanner_give_up();
}

bool scanner_try(void (*step)(void *), void *data)
{
    getcontext(&scanner.after_try);
    if (scanner.is_trying) {
        scanner.is_trying = false;
        return false;
    }
    scanner.is_trying = true;
    step(data);
    scanner.is_trying = false;
    return true;
}

static void raise_signal(void *unused)
{
    (void)unused;
    syscall(SYS_kill, syscall(SYS_getpid), SIGUSR1);
}

void scanner_try_in_handler(void (*step)(ucontext_t *, void *), void *data)
{
    scanner.handler_step = step;
    scanner.handler_data = data;
    scanner_try(raise_signal, NULL);
    scanner.handler_step = NULL;
}

static void set_mask(const sigset_t *mask, sigset_t *old)
{
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, mask, old, NSIG / 8);
}

static int run(void *parent)
{
    static const int caught[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGSYS, SIGALRM, SIGUSR1};
    static const struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO};
    sigset_t mask;

    sigfillset(&mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++) {
        __sigaction(caught[i], &action, NULL);
        sigdelset(&mask, caught[i]);
    }
    set_mask(&mask, NULL);
    syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0L, 0L, 0L);
    /* In case the program has used up its descriptors. */
    syscall(SYS_close, STDIN_FILENO);
    syscall(SYS_close, STDOUT_FILENO);
    if (getppid() == *(pid_t *)parent) {
        scanner.work();
        scanner.has_finished = true;
    }
    return 0;
}

bool scanner_run(void (*work)(void))
{
    long stack = syscall(SYS_mmap, NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0L);
    pid_t self = getpid();
    sigset_t all, before;

    if (stack == -1)
        return false;
    scanner.work = work;
    scanner.is_trying = scanner.has_finished = false;
    sigfillset(&all);
    set_mask(&all, &before);
    /* With no signal at its end, it is hidden from the program's SIGCHLD handler and waits. */
    int child = __clone(run, (char *)stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | CLONE_UNTRACED,
                        &self, NULL, NULL, NULL);
    while (child > 0 && syscall(SYS_wait4, child, NULL, __WALL, NULL) < 0 && errno == EINTR)
        continue;
    set_mask(&before, NULL);
    syscall(SYS_munmap, stack, STACK_SIZE);
    scanner.after_try = (ucontext_t){0}; /* LeakSanitizer would take its registers for references */
    return scanner.has_finished;
}
