#include "fakecuda/driver/kernel_memory.h"

#include "common/util/array.h"
#include "fakecuda/driver/region.h"

static bool is_reachable(const struct region *region, const struct context *context)
{
    enum kind kind = region_kind(region);

    if (kind == KIND_CUDA_MAPPING)
        return region->readable & context_devices(context);
    return kind != KIND_CUDA_MEMORY || region->device == context->device ||
           context->peers & DEVICE_BIT(region->device->index);
}

static bool pin(struct kernel_run *kernel, struct region *region)
{
    if (region->last_pinned_by == kernel)
        return true;
    if (!array_reserve(&kernel->pinned, &kernel->pinned_room, kernel->pinned_count + 1,
                       sizeof(struct region *))) {
        process_internal_error(NO_HOST_MEMORY);
        return false;
    }
    object_pin(&region->owned.object);
    region->last_pinned_by = kernel;
    kernel->pinned[kernel->pinned_count++] = region;
    return true;
}

void kernel_memory_unpin(struct kernel_run *kernel)
{
    while (kernel->pinned_count) {
        struct region *region = kernel->pinned[--kernel->pinned_count];
        region->last_pinned_by = NULL;
        object_unpin(&region->owned.object);
    }
}

struct span kernel_memory_find(void *owner, address inside)
{
    struct kernel_run *kernel = owner;
    struct span span = {0};

    cuda_lock();
    struct region *region = region_at(inside);
    if (region && is_reachable(region, kernel->context) && pin(kernel, region))
        span = (struct span){region->range.start, region->range.size,
                             region_bytes(region->range.start, &(size_t){0}, true),
                             region_kind(region) == KIND_CUDA_MAPPING &&
                                 !(region->writable & context_devices(kernel->context))};
    cuda_unlock();
    return span;
}

static void give_back(struct region *region)
{
    if (region->owned.context)
        region->owned.context->heap_used -= region->cost;
}

/* Each block is an object, which the launch is said to have made. */
address kernel_memory_allocate(void *owner, uint64_t size)
{
    struct kernel_run *kernel = owner;
    struct context *context = kernel->context;
    address start = 0;

    cuda_lock();
    entry = &kernel->launch;
    struct region *region =
        size && saturating_add(context->heap_used, size) <= context->limits[CONTEXT_LIMIT_HEAP]
            ? region_reserve(context, context->device,
                             (struct object_plan){.kind = KIND_CUDA_HEAP, .bytes = size})
            : NULL;
    if (region_finish(region, region && region_place_on_device(region), &start) == 0 && region) {
        region->uncharge = give_back;
        context->heap_used += region->cost = size;
    }
    entry = NULL;
    cuda_unlock();
    return start;
}

/* A kernel that frees has only one worker, so no other still has a span. */
bool kernel_memory_free(void *owner, address start)
{
    struct kernel_run *kernel = owner;

    cuda_lock();
    entry = &kernel->launch;
    kernel_memory_unpin(kernel);
    struct region *region = region_to_free(start, KIND_BIT(KIND_CUDA_HEAP));
    if (region) {
        give_back(region);
        region->uncharge = NULL;
        region_release(region);
    }
    entry = NULL;
    cuda_unlock();
    return region;
}
