/* The allocations, fills and pointer queries whose rules differ from the driver's. */
#include "fakecuda/driver/memory.h"
#include "api/cuda_runtime_types.h"
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/transfer.h"
#include "fakecuda/runtime/calls.h"

#include <string.h>

#define ANY_ELEMENT_SIZE 4

int rt_allocate(address *result, size_t size)
{
    return size ? cu_memory_allocate(result, size) : REPLY(result, 0);
}

int rt_allocate_managed(address *result, size_t size, unsigned flags)
{
    return size ? cu_memory_allocate_managed(result, size, flags) : REPLY(result, 0);
}

int rt_allocate_pitched(address *result, size_t *pitch, size_t width, size_t height)
{
    if (width && height)
        return cu_memory_allocate_pitched(result, pitch, width, height, ANY_ELEMENT_SIZE);
    PUT(pitch, 0);
    return REPLY(result, 0);
}

int rt_allocate_3d(struct pitched *result, struct extent size)
{
    if (!result)
        return CUDA_ERROR_INVALID_VALUE;
    *result = (struct pitched){.width = size.x, .height = size.y};
    return rt_allocate_pitched(&result->start, &result->pitch, size.x,
                               saturating_multiply(size.y, size.z));
}

int rt_fill_2d(address target, size_t pitch, int value, size_t width, size_t height,
               struct stream *stream)
{
    return fill_submit(&(struct fill){target, pitch, (unsigned char)value, 1, width, height},
                       stream);
}

int rt_fill(address target, int value, size_t size, struct stream *stream)
{
    return rt_fill_2d(target, 0, value, size, 1, stream);
}

int rt_fill_3d(struct pitched target, int value, struct extent size, struct stream *stream)
{
    int error = size.z > 1 && size.y > target.height ? CUDA_ERROR_INVALID_VALUE : 0;

    if (size.y == target.height)
        return rt_fill_2d(target.start, target.pitch, value, size.x,
                          saturating_multiply(size.y, size.z), stream);
    for (size_t z = 0; !error && size.x && size.y && z < size.z; z++)
        error = rt_fill_2d(target.start + z * target.pitch * target.height, target.pitch, value,
                           size.x, size.y, stream);
    return error;
}

int rt_pointer_attributes(struct pointer_attributes *result, address inside)
{
    enum { TYPE_MANAGED = 3, RESERVED_SINCE_13 = 64 };

    if (!result)
        return CUDA_ERROR_INVALID_VALUE;
    int is_managed = 0;
    memset(result, 0,
           sizeof *result + (entry->library->runtime_version >= 13 ? RESERVED_SINCE_13 : 0));
    cu_pointer_attributes(
        5,
        (int[]){POINTER_MEMORY_TYPE, POINTER_ORDINAL, POINTER_ON_DEVICE, POINTER_ON_HOST,
                POINTER_IS_MANAGED},
        (void *[]){&result->type, &result->ordinal, &result->device, &result->host, &is_managed},
        inside);
    if (is_managed)
        result->type = TYPE_MANAGED;
    return 0;
}
