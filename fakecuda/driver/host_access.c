#include "fakecuda/driver/host_access.h"

#include "fakecuda/driver/addresses.h"
#include "fakecuda/driver/region.h"

#include <inttypes.h>
#include <signal.h>

static struct sigaction former;

/* The fault is this thread's own doing, outside any call of ours, so it holds none of our locks. */
static void record(address touched)
{
    cuda_lock();
    const struct region *region = region_last_at(touched);
    if (region) {
        const struct object *object = &region->owned.object;
        struct call call = {.id = object->created.call};
        char note[160];
        snprintf(note, sizeof note,
                 "the host touched byte %" PRIuPTR " of %zu at 0x%" PRIxPTR ", which is %s",
                 touched - region->range.start, region->range.size, region->range.start,
                 region->on_host ? "freed" : "device memory");
        process_lock();
        call.stack = stack_capture_interrupted();
        process_unlock();
        incident_explain_misuse(&call, MISUSE_HOST_ACCESS, object, note);
    }
    cuda_unlock();
}

static void handle(int number, siginfo_t *info, void *context)
{
    if (info->si_code > 0 && addresses_are_ours((address)info->si_addr) && !entry)
        record((address)info->si_addr);
    if (former.sa_handler == SIG_DFL || former.sa_handler == SIG_IGN ||
        (unsigned)former.sa_flags & SA_RESETHAND) {
        sigaction(number, &former, NULL);
        if (info->si_code <= 0) /* a real fault comes again by itself */
            raise(number);
    } else if (former.sa_flags & SA_SIGINFO) {
        former.sa_sigaction(number, info, context);
    } else {
        former.sa_handler(number);
    }
}

void host_access_watch(void)
{
    static bool watching;

    if (watching)
        return;
    watching = true;
    sigaction(SIGSEGV, NULL, &former);
    sigaction(
        SIGSEGV,
        &(struct sigaction){.sa_sigaction = handle,
                            .sa_mask = former.sa_mask,
                            .sa_flags = SA_SIGINFO | SA_ONSTACK | (former.sa_flags & SA_NODEFER)},
        NULL);
}
