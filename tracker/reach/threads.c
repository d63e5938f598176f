#include "tracker/reach/threads.h"

#include "common/util/text.h"
#include "tracker/hooks.h"
#include "tracker/lock.h"
#include "tracker/reach/pages.h"
#include "tracker/reach/scanner.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define RESTART_UNLESS_HANDLED 514 /* the kernel's ERESTARTNOHAND */
#define MOST_LISTINGS 16
#define PATH_SIZE 64

struct vector threads;

static struct vector seen;
static pid_t process_id, caller_id;
static uintptr_t caller_pointer;
static bool has_allowed;

static long trace(long request, pid_t id, uintptr_t address, const void *data)
{
    return syscall(SYS_ptrace, request, id, address, data);
}

static bool get_registers(pid_t id, uintptr_t set, void *values, size_t size)
{
    return trace(PTRACE_GETREGSET, id, set, &(struct iovec){values, size}) == 0;
}

#if defined(__x86_64__)

static const int context_slots[REGISTER_COUNT] = {
    REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

#define CONTEXT_REGISTER(context, number) ((context)->uc_mcontext.gregs[context_slots[number]])
#define CONTEXT_PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define CONTEXT_SP(context) ((context)->uc_mcontext.gregs[REG_RSP])
typedef greg_t context_word;

static bool read_stopped(pid_t id, struct thread *thread)
{
    struct user_regs_struct r;

    if (!get_registers(id, NT_PRSTATUS, &r, sizeof r))
        return false;
    *thread = (struct thread){.pc = r.rip,
                              .sp = r.rsp,
                              .registers = {r.rax, r.rdx, r.rcx, r.rbx, r.rsi, r.rdi, r.rbp, r.rsp,
                                            r.r8, r.r9, r.r10, r.r11, r.r12, r.r13, r.r14, r.r15},
                              .pointer = r.fs_base};
    /* Linux restarts most calls after a stop, but fails a few, such as epoll_wait. */
    if ((long)r.orig_rax >= 0 && r.orig_rax != SYS_close && r.orig_rax != SYS_connect &&
        (long)r.rax == -EINTR) {
        r.rax = (uintptr_t)-RESTART_UNLESS_HANDLED;
        trace(PTRACE_SETREGSET, id, NT_PRSTATUS, &(struct iovec){&r, sizeof r});
    }
    return true;
}

#else

#define CONTEXT_REGISTER(context, number) ((context)->uc_mcontext.regs[number])
#define CONTEXT_PC(context) ((context)->uc_mcontext.pc)
#define CONTEXT_SP(context) ((context)->uc_mcontext.sp)
typedef unsigned long long context_word;

static bool read_stopped(pid_t id, struct thread *thread)
{
    struct user_regs_struct r;

    if (!get_registers(id, NT_PRSTATUS, &r, sizeof r))
        return false;
    *thread = (struct thread){.pc = r.pc, .sp = r.sp};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        thread->registers[i] = r.regs[i];
    return get_registers(id, NT_ARM_TLS, &thread->pointer, sizeof thread->pointer);
}

#endif

void thread_to_context(const struct thread *thread, ucontext_t *context)
{
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        CONTEXT_REGISTER(context, i) = (context_word)thread->registers[i];
    CONTEXT_PC(context) = (context_word)thread->pc;
    CONTEXT_SP(context) = (context_word)thread->sp;
}

static char *put_text(char *end, const char *text)
{
    while ((*end = *text++))
        end++;
    return end;
}

static char *put_number(char *end, pid_t number)
{
    if (number > 9)
        end = put_number(end, number / 10);
    *end = (char)('0' + number % 10);
    return end + 1;
}

static char *put_task_folder(char *path)
{
    return put_text(put_number(put_text(path, "/proc/"), process_id), "/task/");
}

static const char *read_task_file(pid_t id, const char *name)
{
    char path[PATH_SIZE];

    put_text(put_number(put_task_folder(path), id), name);
    return pages_read_file(path);
}

static bool stop(pid_t id)
{
    int status = 0;

    if (trace(PTRACE_SEIZE, id, 0, NULL) < 0 || trace(PTRACE_INTERRUPT, id, 0, NULL) < 0)
        return false;
    while (syscall(SYS_wait4, id, &status, __WALL, NULL) == id && WIFSTOPPED(status)) {
        if (status >> 16 == PTRACE_EVENT_STOP)
            return true;
        /* A signal came first. Any stop uses up an interrupt. */
        trace(PTRACE_INTERRUPT, id, 0, NULL);
        trace(PTRACE_CONT, id, 0, (void *)(uintptr_t)WSTOPSIG(status));
    }
    return false;
}

/* For a thread that waits in the kernel, the file ends with its stack pointer and its place.
 * Returns false if the thread has ended. */
static bool read_unstopped(pid_t id, struct thread *thread)
{
    const char *text = read_task_file(id, "/syscall");

    if (!*text)
        return *read_task_file(id, "/cmdline");
    if (*text == 'r') /* "running" */
        return true;
    while (*text) {
        if (*text++ == 'x') {
            thread->sp = thread->pc;
            thread->pc = pages_parse_hex(&text);
        }
    }
    return thread->sp;
}

/* Returns false if it goes on running. */
static bool add_thread(pid_t id)
{
    struct thread thread = {0};
    bool is_known = (stop(id) && read_stopped(id, &thread)) || !read_unstopped(id, &thread);

    if (text_starts_with(read_task_file(id, "/comm"), BACKEND_THREAD_NAME))
        return true;
    if (thread.sp)
        *VECTOR_ADD(threads, struct thread) = thread;
    return is_known;
}

static bool is_new(pid_t id)
{
    FOR_EACH_ITEM (const pid_t, known, seen)
        if (*known == id)
            return false;
    *VECTOR_ADD(seen, pid_t) = id;
    return true;
}

static bool add_new_threads(void)
{
    _Alignas(struct dirent64) char listing[4096];
    char path[PATH_SIZE];
    bool are_stopped = true;

    put_task_folder(path);
    long folder = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY);
    for (long size; (size = syscall(SYS_getdents64, folder, listing, sizeof listing)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(listing + at);
            pid_t id = 0;
            for (const char *digit = entry->d_name; *digit >= '0' && *digit <= '9'; digit++)
                id = id * 10 + (*digit - '0');
            if (id && id != caller_id && is_new(id))
                are_stopped &= add_thread(id);
            at += entry->d_reclen;
        }
    }
    syscall(SYS_close, folder);
    return are_stopped && folder >= 0;
}

bool threads_stop(const ucontext_t *caller)
{
    struct thread *thread = VECTOR_ADD(threads, struct thread);
    bool are_stopped = true;

    *thread = (struct thread){.pc = (uintptr_t)CONTEXT_PC(caller),
                              .sp = (uintptr_t)CONTEXT_SP(caller),
                              .pointer = caller_pointer,
                              .is_caller = true};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        thread->registers[i] = CALLEE_SAVED >> i & 1 ? (uintptr_t)CONTEXT_REGISTER(caller, i) : 0;
    /* A thread may start another before it is stopped. */
    for (size_t i = 0, known = SIZE_MAX; has_allowed && i < MOST_LISTINGS && known != seen.count;
         i++) {
        known = seen.count;
        are_stopped &= add_new_threads();
    }
    return are_stopped;
}

/* Yama lets only an ancestor trace, unless the process names another, whose children then may. */
void threads_allow_tracing(void)
{
    process_id = getpid();
    caller_id = gettid();
    caller_pointer = THREAD_POINTER;
    has_allowed = !IS_ONLY_THREAD;
    if (has_allowed)
        prctl(PR_SET_PTRACER, (unsigned long)process_id, 0L, 0L, 0L);
}

void threads_forbid_tracing(void)
{
    if (has_allowed)
        prctl(PR_SET_PTRACER, 0L, 0L, 0L, 0L);
}
