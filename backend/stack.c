#include "backend/stack.h"

#include "tracker/interruptions.h"
#include "tracker/stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_STACK_REGISTER(start, end) 0U
#define VALGRIND_STACK_DEREGISTER(id) (void)(id)
#endif

#define STACK_SIZE ((size_t)16 << 20)
#define GUARD_SIZE ((size_t)64 << 10)

/* AddressSanitizer's, if the program has it. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **saved, const void *bottom,
                                                          size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *saved, const void **old_bottom,
                                                           size_t *old_size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* Lies above the large stack, since it is too big for a tiny one. */
struct job {
    ucontext_t caller, callee;
    void (*work)(void *);
    void *data, *sanitizer_state;
    bool is_in_linker, has_begun;
};

static _Thread_local struct job *current;

static void run_job(void)
{
    const void *bottom = NULL;
    size_t size = 0;

    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(NULL, &bottom, &size);
    current->work(current->data);
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(NULL, bottom, size);
}

/* Not swapcontext, of which AddressSanitizer warns. */
__attribute__((noinline, no_sanitize("address", "thread"))) static void switch_stacks(void)
{
    getcontext(&current->caller);
    if (current->has_begun)
        return;
    current->has_begun = true;
    setcontext(&current->callee);
}

static void prepare(struct job *job, char *stack)
{
    getcontext(&job->callee);
    job->callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_SIZE};
    job->callee.uc_link = &job->caller;
    interruptions_add_handled(&job->callee.uc_sigmask);
    sigaddset(&job->callee.uc_sigmask, SIGXFSZ); /* so that the write fails, and can be explained */
    makecontext(&job->callee, run_job, 0);
}

void backend_on_large_stack(void (*work)(void *), void *data)
{
    DEFER_INTERRUPTIONS();
    const size_t size = GUARD_SIZE + STACK_SIZE + sizeof(struct job);
    char *mapping = current ? MAP_FAILED
                            : mmap(NULL, size, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);

    if (mapping == MAP_FAILED) {
        work(data);
        return;
    }
    char *stack = mapping + GUARD_SIZE;
    struct job *job = (void *)(stack + STACK_SIZE);
    mprotect(mapping, GUARD_SIZE, PROT_NONE);
    job->work = work;
    job->data = data;
    job->is_in_linker = stack_is_in_linker();
    prepare(job, stack);

    unsigned valgrind_id = VALGRIND_STACK_REGISTER(stack, stack + STACK_SIZE);
    current = job;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&job->sanitizer_state, stack, STACK_SIZE);
    switch_stacks();
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(job->sanitizer_state, NULL, NULL);
    current = NULL;
    VALGRIND_STACK_DEREGISTER(valgrind_id);
    munmap(mapping, size);
}

bool backend_is_on_large_stack(void)
{
    return current;
}

/* The unwinder cannot see from the large stack into the caller's. */
bool backend_is_in_linker(void)
{
    return current ? current->is_in_linker : stack_is_in_linker();
}
