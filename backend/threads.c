#include "backend/threads.h"

#include "tracker/interruptions.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

/* New threads inherit their maker's name and signal mask. */
#define THREAD_NAME "decoygpu-pocl"
#define NAME_SIZE 16

static struct sigaction program_actions[NSIG], pocl_division_action;
static sigset_t program_mask;
static stack_t program_signal_stack; /* LLVM swaps in one from malloc, which ASan would unmap */
static char program_thread_name[NAME_SIZE];

void threads_before_start(void)
{
    sigset_t blocked;

    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &program_actions[number]);
    sigaltstack(NULL, &program_signal_stack);
    interruptions_fill_mask(&blocked);
    pthread_sigmask(SIG_SETMASK, &blocked, &program_mask);
    prctl(PR_GET_NAME, program_thread_name);
    prctl(PR_SET_NAME, THREAD_NAME);
}

/* pocl steps over a division by zero, as a GPU does. The program's own must still be fatal. */
static void route_division(int number, siginfo_t *info, void *context)
{
    char name[NAME_SIZE] = "";

    prctl(PR_GET_NAME, name);
    const struct sigaction *action =
        strcmp(name, THREAD_NAME) == 0 ? &pocl_division_action : &program_actions[SIGFPE];
    if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
        sigaction(number, action, NULL);
        raise(number);
    } else if (action->sa_flags & SA_SIGINFO) {
        action->sa_sigaction(number, info, context);
    } else {
        action->sa_handler(number);
    }
}

void threads_after_start(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        if (sigaction(number, NULL, &now) < 0 ||
            now.sa_handler == program_actions[number].sa_handler)
            continue;
        if (number == SIGFPE) {
            pocl_division_action = now;
            sigaction(number,
                      &(struct sigaction){.sa_sigaction = route_division,
                                          .sa_flags = SA_SIGINFO | SA_ONSTACK},
                      NULL);
        } else {
            sigaction(number, &program_actions[number], NULL);
        }
    }
    sigaltstack(&program_signal_stack, NULL);
    prctl(PR_SET_NAME, program_thread_name);
    pthread_sigmask(SIG_SETMASK, &program_mask, NULL);
}
