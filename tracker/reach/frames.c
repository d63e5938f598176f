#include "tracker/reach/frames.h"

#include "tracker/reach/images.h"
#include "tracker/reach/scanner.h"

#include <unwind.h>

#define LARGEST_FRAME ((uintptr_t)1 << 30)
#define MOST_FRAMES 100000

struct unwinding {
    const struct thread *thread;
    size_t depth;
    struct live_frame frame; /* the next step says where it ends */
};

struct vector live_frames;

static void finish_frame(struct live_frame *frame, uintptr_t end)
{
    const struct loaded_image *image = images_find(frame->pc);

    frame->span.end = end;
    if (image && image->owner == OWNER_PROGRAM && end - frame->span.start < LARGEST_FRAME)
        *VECTOR_ADD(live_frames, struct live_frame) = *frame;
}

static _Unwind_Reason_Code take_step(struct _Unwind_Context *context, void *data)
{
    struct unwinding *unwinding = data;
    struct live_frame *frame = &unwinding->frame;
    int interrupted = 0;
    uintptr_t pc = _Unwind_GetIPInfo(context, &interrupted), sp = _Unwind_GetCFA(context);

    if (!unwinding->depth && !interrupted)
        return _URC_NO_REASON; /* the scanner's own */
    if (unwinding->depth++)
        finish_frame(frame, sp);
    else
        sp = unwinding->thread->sp;
    if (!pc || unwinding->depth == MOST_FRAMES)
        return _URC_END_OF_STACK;
    *frame = (struct live_frame){.span.start = sp, .pc = pc - !interrupted};
    for (int i = 0; i < REGISTER_COUNT; i++) {
        if (unwinding->depth == 1)
            frame->registers[i] = unwinding->thread->registers[i];
        else if (CALLEE_SAVED >> i & 1)
            frame->registers[i] = _Unwind_GetGR(context, i);
    }
    return _URC_NO_REASON;
}

/* libgcc unwinds only its caller's stack. But past a signal handler it goes on from the registers
 * in the handler's context, which can be another thread's. */
static void unwind(ucontext_t *context, void *data)
{
    thread_to_context(((struct unwinding *)data)->thread, context);
    _Unwind_Backtrace(take_step, data);
}

void frames_add(const struct thread *thread)
{
    scanner_try_in_handler(unwind, &(struct unwinding){.thread = thread});
}
