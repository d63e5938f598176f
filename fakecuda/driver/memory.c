#include "fakecuda/driver/memory.h"

#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/pool.h"
#include "fakecuda/driver/schedule.h"
#include "tracker/budget.h"

#include <stdlib.h>

#define MOST_PAGES_TRIED 64

/* Small allocations share these. Only the sum is modelled, not the gaps. */
struct page {
    struct page *next, **link;
    struct page **list;
    uint64_t used;
};

bool memory_take(struct device *device, enum kind kind, uint64_t bytes)
{
    if (bytes > budget_left(device->index))
        pool_trim_all(device, false);
    return budget_take(&entry->call, kind, device->index, bytes) == 0;
}

static void unlink_page(struct page *page)
{
    *page->link = page->next;
    if (page->next)
        page->next->link = page->link;
}

/* The pages that last gained room come first. */
static void link_page(struct page *page)
{
    page->next = *page->list;
    page->link = page->list;
    if (page->next)
        page->next->link = &page->next;
    *page->list = page;
}

static void uncharge(struct region *region)
{
    struct page *page = region->page;

    if (!page) {
        budget_give(region->device->index, region->cost);
        return;
    }
    unlink_page(page);
    page->used -= region->cost;
    if (page->used) {
        link_page(page);
    } else {
        budget_give(region->device->index, region->device->spec->cuda.page_size);
        free(page);
    }
}

static struct page *find_page(struct context *context, uint64_t cost)
{
    uint64_t page_size = context->device->spec->cuda.page_size;
    struct page *page = context->pages;

    for (size_t tried = 0; page && tried < MOST_PAGES_TRIED; page = page->next, tried++)
        if (page->used + cost <= page_size)
            return page;
    page = calloc(1, sizeof *page);
    if (!page || !memory_take(context->device, KIND_CUDA_MEMORY, page_size)) {
        free(page);
        return NULL;
    }
    page->list = &context->pages;
    link_page(page);
    return page;
}

static bool charge(struct region *region, uint64_t size)
{
    uint64_t page_size = region->device->spec->cuda.page_size;
    bool shares_page = round_up(size, DEVICE_ALIGNMENT) <= page_size / 2;

    region->cost = round_up(size, shares_page ? DEVICE_ALIGNMENT : page_size);
    if (shares_page)
        region->page = find_page(region->owned.context, region->cost);
    if (shares_page ? !region->page : !memory_take(region->device, KIND_CUDA_MEMORY, region->cost))
        return false;
    if (shares_page)
        region->page->used += region->cost;
    region->uncharge = uncharge;
    return true;
}

int cu_memory_allocate(address *result, size_t size)
{
    struct context *context = context_current();
    int error =
        result && size ? entry_gate(context_devices(context), size) : CUDA_ERROR_INVALID_VALUE;

    PUT(result, 0);
    if (error)
        return error;
    struct region *region = region_reserve(context, context->device,
                                           (struct object_plan){.kind = KIND_CUDA_MEMORY,
                                                                .charged = context_devices(context),
                                                                .bytes = size});
    return region_finish(region, region && charge(region, size) && region_place_on_device(region),
                         result);
}

int cu_memory_allocate_pitched(address *result, size_t *pitch, size_t width, size_t height,
                               unsigned element_size)
{
    if (!pitch || (element_size != 4 && element_size != 8 && element_size != 16))
        return CUDA_ERROR_INVALID_VALUE;
    int error =
        cu_memory_allocate(result, saturating_multiply(round_up(width, DEVICE_ALIGNMENT), height));
    return error ? error : REPLY(pitch, round_up(width, DEVICE_ALIGNMENT));
}

/* It is not charged: a real card pages it in and out, and lets it exceed the device's memory. */
int cu_memory_allocate_managed(address *result, size_t size, unsigned flags)
{
    struct context *context = context_current();
    int error = result && size && (flags == ATTACH_GLOBAL || flags == ATTACH_HOST)
                    ? entry_gate(context_devices(context), size)
                    : CUDA_ERROR_INVALID_VALUE;

    if (error)
        return error;
    struct region *region = region_reserve(
        context, context->device, (struct object_plan){.kind = KIND_CUDA_MANAGED, .bytes = size});
    if (region)
        region->synchronous = true;
    return region_finish(region, region && region_place_on_host(region), result);
}

int memory_free(address start, uint64_t kinds)
{
    const struct region *waiting = region_at(start);

    /* Before the checks, since other threads go on meanwhile. */
    if (waiting)
        schedule_wait_to_release(waiting->owned.context ? waiting->owned.context
                                                        : context_current());
    struct region *region = region_to_free(start, kinds);
    return region ? region_release(region) : CUDA_ERROR_INVALID_VALUE;
}

int cu_memory_free(address start)
{
    return start ? memory_free(start, FREEABLE_KINDS) : 0;
}

int cu_memory_info(size_t *free_bytes, size_t *total)
{
    const struct device *device = context_current()->device;

    PUT(free_bytes, budget_left(device->index));
    PUT(total, device->spec->memory);
    return 0;
}
