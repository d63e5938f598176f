/* malloc and free in a kernel. Each block is an object, which the launch is said to have made. */
#include "fakecuda/machine/machine.h"

#define LIMIT_HEAP 2

static void give_back(struct region *region)
{
    if (region->owned.context)
        region->owned.context->heap_used -= region->cost;
}

/* A kernel that allocates has only one worker, so nothing else is in the driver. */
bool heap_allocate(struct worker *worker, struct thread *thread, uint64_t size)
{
    struct context *context = worker->run->context;
    address start = 0;

    entry = &worker->run->launch;
    struct region *region =
        size && saturating_add(context->heap_used, size) <= context->limits[LIMIT_HEAP]
            ? region_reserve(context, context->device,
                             (struct object_plan){.kind = KIND_CUDA_HEAP, .bytes = size})
            : NULL;
    if (region_finish(region, region && region_place_on_device(region), &start) == 0 && region) {
        region->uncharge = give_back;
        context->heap_used += region->cost = size;
    }
    entry = NULL;
    thread->value = start;
    return true;
}

bool heap_free(struct worker *worker, struct thread *thread, uint64_t start)
{
    if (!start)
        return true;
    entry = &worker->run->launch;
    struct region *region = region_to_free(start, KIND_BIT(KIND_CUDA_HEAP));
    if (region) {
        give_back(region);
        region->uncharge = NULL;
        region_release(region);
        access_forget(worker);
    } else {
        fault_raise(worker, thread, (struct fault){.kind = FAULT_BAD_FREE});
    }
    entry = NULL;
    return region;
}
