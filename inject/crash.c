/* Preloaded into every process of a run, to record the stack of a crash. It is linked to start
 * before all other libraries, so that it sees a crash in their constructors too. Neither libc nor a
 * sanitizer is ready by then, so it first calls nothing that a sanitizer replaces. */
#include "common/format/crash_format.h"
#include "common/format/ending.h"
#include "common/util/base.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#define SPARE_STACK_SIZE (256 * 1024)

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __sigaction(int number, const struct sigaction *action, struct sigaction *former);

static char path[PATH_MAX]; /* the folder, until there is a crash */
static size_t folder_length;
static struct crash_frame frame;

struct walk {
    int file;
    size_t depth;
    bool is_past_handler;
};

static void put(int file, const void *bytes, size_t size)
{
    syscall(SYS_write, file, bytes, size);
}

static void name_module(const char *name)
{
    size_t length = 0;

    if (!*name) {
        syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", frame.path, sizeof frame.path - 1);
        return;
    }
    if (*name != '/' && getcwd(frame.path, sizeof frame.path / 2))
        length = (size_t)(stpcpy(frame.path + strlen(frame.path), "/") - frame.path);
    memcpy(frame.path + length, name, strnlen(name, sizeof frame.path - 1 - length));
}

static int find_module(struct dl_phdr_info *info, size_t size, void *address)
{
    uintptr_t offset = (uintptr_t)address - info->dlpi_addr;

    (void)size;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
            frame.offset = offset;
            name_module(info->dlpi_name);
            return 1;
        }
    }
    return 0;
}

static void put_frame(struct walk *walk, uintptr_t address)
{
    memset(&frame, 0, sizeof frame);
    dl_iterate_phdr(find_module, (void *)address);
    put(walk->file, &frame, sizeof frame);
    walk->depth++;
}

static _Unwind_Reason_Code take_step(struct _Unwind_Context *context, void *target)
{
    struct walk *walk = target;
    int interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);

    walk->is_past_handler |= interrupted;
    if (address && walk->is_past_handler)
        put_frame(walk, address - !interrupted);
    return walk->depth < MOST_CRASH_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void put_stack(int file, const siginfo_t *info, ucontext_t *context)
{
    struct walk walk = {.file = file};

#ifdef __x86_64__
    /* After a call through a bad pointer there is no code to unwind, so start from the caller. */
    greg_t *registers = info && context ? context->uc_mcontext.gregs : NULL;
    if (registers && info->si_signo == SIGSEGV && info->si_code > 0 &&
        registers[REG_RIP] == (greg_t)info->si_addr) {
        put_frame(&walk, (uintptr_t)info->si_addr);
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1;
        registers[REG_RSP] += (greg_t)sizeof(greg_t);
        _Unwind_Backtrace(take_step, &walk);
        registers[REG_RSP] -= (greg_t)sizeof(greg_t);
        registers[REG_RIP] = (greg_t)info->si_addr;
        return;
    }
#else
    (void)info, (void)context;
#endif
    _Unwind_Backtrace(take_step, &walk);
}

static void record(int number, const siginfo_t *info, ucontext_t *context)
{
    static struct crash_head head;

    head.start_ticks = ending_start_ticks();
    head.pid = getpid();
    head.signal = number;
    ending_read_command(head.command, sizeof head.command);
    ending_put_hex(
        ending_put_hex(stpcpy(path + folder_length, "/" CRASH_FILE_PREFIX), (uint32_t)head.pid),
        (uint32_t)head.start_ticks);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    put(file, &head, sizeof head);
    put_stack(file, info, context);
    close(file);
}

static void handle(int number, siginfo_t *info, void *context)
{
    static pid_t recorder;
    pid_t self = getpid();

    if (__atomic_exchange_n(&recorder, self, __ATOMIC_SEQ_CST) != self)
        record(number, info, context);
    else
        sleep(1); /* another thread is about to end the process */
    __sigaction(number, &(const struct sigaction){.sa_handler = SIG_DFL}, NULL);
    syscall(SYS_tgkill, self, syscall(SYS_gettid), number);
}

static void take_folder(const volatile char *variable)
{
    for (const char *name = RUN_FOLDER_VARIABLE "="; *name; name++)
        if (*variable++ != *name)
            return;
    for (folder_length = 0; *variable && folder_length < sizeof path - NAME_MAX;)
        path[folder_length++] = *variable++;
}

/* For a stack overflow of the main thread. It is a mapping, as ASan unmaps it at pthread_exit. */
static void add_spare_stack(void)
{
    long start = syscall(SYS_mmap, NULL, (size_t)SPARE_STACK_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);

    if (start != -1)
        syscall(SYS_sigaltstack, &(stack_t){.ss_sp = (void *)start, .ss_size = SPARE_STACK_SIZE},
                NULL);
}

__attribute__((constructor)) static void start(int count, char **arguments, char **variables)
{
    static const struct sigaction action = {.sa_sigaction = handle,
                                            .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction former;

    (void)count, (void)arguments;
    for (; variables && *variables; variables++)
        take_folder(*variables);
    if (!folder_length)
        return;
    add_spare_stack();
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        if (__sigaction(crash_signals[i], NULL, &former) == 0 && former.sa_handler == SIG_DFL)
            __sigaction(crash_signals[i], &action, NULL);
}
