/* Stops the program's threads for as long as the scanner lives, and reads their registers. It uses
 * ptrace, since a signal can be blocked, and would cut a thread's sleep short. */
#pragma once

#include "tracker/reach/scratch.h"

#include <pthread.h>
#include <ucontext.h>

#if defined(__x86_64__)
#define REGISTER_COUNT 16
#define FRAME_POINTER 6
#define CALLEE_SAVED 0xf048U
#define THREAD_POINTER ((uintptr_t)pthread_self())
#define TLS_TABLE_OFFSET 8
#elif defined(__aarch64__)
#define REGISTER_COUNT 31
#define FRAME_POINTER 29
#define CALLEE_SAVED 0x3ff80000U
#define THREAD_POINTER ((uintptr_t)__builtin_thread_pointer())
#define TLS_TABLE_OFFSET 0
#else
#error "the reachability check needs this processor's registers"
#endif

struct thread {
    uintptr_t pc, sp;
    uintptr_t registers[REGISTER_COUNT]; /* by DWARF's numbers */
    uintptr_t pointer;                   /* to its thread-local storage; 0 if unknown */
    bool is_caller;                      /* it has started the scanner */
};

/* The caller comes first. pocl's workers are stopped too, but not listed. */
extern struct vector threads __attribute__((visibility("hidden")));

/* For the scanner, with the context of the thread that has started it. Returns false if a thread
 * could not be stopped; little is then known of that one. */
bool threads_stop(const ucontext_t *caller);

/* These go around the scanner's life. */
void threads_allow_tracing(void);
void threads_forbid_tracing(void);

void thread_to_context(const struct thread *thread, ucontext_t *context);
