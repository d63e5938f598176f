/* What a program can ask about an address. */
#include "api/cuda_runtime_types.h"
#include "fakecuda/driver/virtual.h"

#include <string.h>

enum {
    CONTEXT = 1,
    MEMORY_TYPE,
    DEVICE_POINTER,
    HOST_POINTER,
    PEER_TOKENS,
    SYNCHRONOUS,
    BUFFER_ID,
    IS_MANAGED,
    ORDINAL,
    IPC_CAPABLE,
    RANGE_START,
    RANGE_SIZE,
    IS_MAPPED,
    HANDLE_TYPES,
    RDMA_CAPABLE,
    ACCESS,
    POOL,
    MAPPING_SIZE,
    MAPPING_START,
    BLOCK_ID,
    CAN_DECOMPRESS,
    ATTRIBUTE_END
};

#define NO_ORDINAL (-2)

static void answer(void *value, int attribute, uint64_t number)
{
    static const bool is_wide[ATTRIBUTE_END] = {
        [CONTEXT] = true,   [DEVICE_POINTER] = true, [HOST_POINTER] = true,
        [BUFFER_ID] = true, [RANGE_START] = true,    [RANGE_SIZE] = true,
        [POOL] = true,      [MAPPING_SIZE] = true,   [MAPPING_START] = true,
        [BLOCK_ID] = true};

    memcpy(value, &number, is_wide[attribute] ? sizeof number : sizeof(int));
}

static uint64_t describe(const struct region *region, int attribute, address inside)
{
    enum kind kind = region_kind(region);
    const struct range *whole =
        kind == KIND_CUDA_MAPPING ? virtual_reservation_at(inside) : &region->range;
    const uint64_t answers[ATTRIBUTE_END] = {
        [CONTEXT] = (uintptr_t)region->owned.context,
        [MEMORY_TYPE] = region->on_host && kind != KIND_CUDA_MANAGED ? MEMORY_HOST : MEMORY_DEVICE,
        [DEVICE_POINTER] = inside,
        [HOST_POINTER] = region->on_host ? inside : 0,
        [SYNCHRONOUS] = region->synchronous,
        [BUFFER_ID] = region->id,
        [IS_MANAGED] = kind == KIND_CUDA_MANAGED,
        [ORDINAL] = (uint64_t)region->device->ordinal,
        [RANGE_START] = whole->start,
        [RANGE_SIZE] = whole->size,
        [IS_MAPPED] = true,
        [ACCESS] = kind != KIND_CUDA_MAPPING || region->writable ? ACCESS_READ_WRITE
                                                                 : region->readable != 0,
        [POOL] = kind == KIND_CUDA_POOL_MEMORY ? (uintptr_t)region->owned.object.parent : 0,
        [MAPPING_SIZE] = region->range.size,
        [MAPPING_START] = region->range.start,
        [BLOCK_ID] = region->id};

    return answers[attribute];
}

static bool is_answered(int attribute)
{
    return attribute >= CONTEXT && attribute < ATTRIBUTE_END && attribute != PEER_TOKENS;
}

int cu_pointer_attribute(void *value, int attribute, address inside)
{
    const struct region *region = region_live_at(inside);

    if (!region || !value || !is_answered(attribute) ||
        (attribute == HOST_POINTER && !region->on_host))
        return CUDA_ERROR_INVALID_VALUE;
    answer(value, attribute, describe(region, attribute, inside));
    return 0;
}

/* Unlike the above, it has answers for any address. */
int cu_pointer_attributes(unsigned count, const int *attributes, void **values, address inside)
{
    const struct region *region = region_live_at(inside);

    if (!count || !attributes || !values)
        return CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count; i++) {
        int attribute = attributes[i];
        if (!values[i] || !is_answered(attribute))
            return CUDA_ERROR_INVALID_VALUE;
        answer(values[i], attribute,
               region                      ? describe(region, attribute, inside)
               : attribute == ORDINAL      ? (uint64_t)NO_ORDINAL
               : attribute == HOST_POINTER ? inside
                                           : 0);
    }
    return 0;
}

int cu_pointer_set_attribute(const int *value, int attribute, address inside)
{
    struct region *region = region_live_at(inside);

    if (!region || !value || attribute != SYNCHRONOUS)
        return CUDA_ERROR_INVALID_VALUE;
    region->synchronous = *value;
    return 0;
}

int cu_pointer_range(address *start, size_t *size, address inside)
{
    const struct region *region = region_live_at(inside);

    if (!region)
        return start || size ? CUDA_ERROR_NOT_FOUND : 0;
    PUT(start, region->range.start);
    PUT(size, region->range.size);
    return 0;
}

int rt_pointer_attributes(struct pointer_attributes *result, address inside)
{
    enum { TYPE_MANAGED = 3, RESERVED_SINCE_13 = 64 };

    if (!result)
        return CUDA_ERROR_INVALID_VALUE;
    int is_managed = 0;
    memset(result, 0, sizeof *result + (entry->runtime_version >= 13 ? RESERVED_SINCE_13 : 0));
    cu_pointer_attributes(
        5, (int[]){MEMORY_TYPE, ORDINAL, DEVICE_POINTER, HOST_POINTER, IS_MANAGED},
        (void *[]){&result->type, &result->ordinal, &result->device, &result->host, &is_managed},
        inside);
    if (is_managed)
        result->type = TYPE_MANAGED;
    return 0;
}
