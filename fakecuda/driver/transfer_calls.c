/* The driver's many ways to ask for a copy or a fill. A call and its Async form share a function.
 */
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/transfer.h"

static struct copy_side in_array(struct array *array, size_t offset)
{
    return (struct copy_side){.type = MEMORY_ARRAY, .array = array, .x = offset};
}

static int copy_row(struct copy_side to, struct copy_side from, size_t size, struct stream *stream)
{
    struct copy copy = copy_of_row(to, from, size);
    return copy_submit(&copy, stream);
}

int cu_copy(address to, address from, size_t size, struct stream *stream)
{
    return copy_row(copy_side_at(MEMORY_UNIFIED, to), copy_side_at(MEMORY_UNIFIED, from), size,
                    stream);
}

int cu_copy_to_device(address to, address from, size_t size, struct stream *stream)
{
    return copy_row(copy_side_at(MEMORY_DEVICE, to), copy_side_at(MEMORY_HOST, from), size, stream);
}

int cu_copy_to_host(address to, address from, size_t size, struct stream *stream)
{
    return copy_row(copy_side_at(MEMORY_HOST, to), copy_side_at(MEMORY_DEVICE, from), size, stream);
}

int cu_copy_on_device(address to, address from, size_t size, struct stream *stream)
{
    return copy_row(copy_side_at(MEMORY_DEVICE, to), copy_side_at(MEMORY_DEVICE, from), size,
                    stream);
}

int cu_copy_peer(address to, struct context *to_context, address from, struct context *from_context,
                 size_t size, struct stream *stream)
{
    int error = context_find(to_context, &to_context);

    if (!error)
        error = context_find(from_context, &from_context);
    return error ? error : cu_copy_on_device(to, from, size, stream);
}

int cu_copy_to_array(struct array *to, size_t offset, address from, size_t size,
                     struct stream *stream)
{
    return copy_row(in_array(to, offset), copy_side_at(MEMORY_UNIFIED, from), size, stream);
}

int cu_copy_from_array(address to, struct array *from, size_t offset, size_t size,
                       struct stream *stream)
{
    return copy_row(copy_side_at(MEMORY_UNIFIED, to), in_array(from, offset), size, stream);
}

int cu_copy_between_arrays(struct array *to, size_t to_offset, struct array *from,
                           size_t from_offset, size_t size, struct stream *stream)
{
    return copy_row(in_array(to, to_offset), in_array(from, from_offset), size, stream);
}

static struct copy_side widen(const struct flat_side *side)
{
    return (struct copy_side){.x = side->x,
                              .y = side->y,
                              .type = side->type,
                              .host = side->host,
                              .device = side->device,
                              .array = side->array,
                              .pitch = side->pitch};
}

int cu_copy_2d(const struct flat_copy *flat, struct stream *stream)
{
    if (!flat)
        return CUDA_ERROR_INVALID_VALUE;
    return copy_submit(
        &(struct copy){widen(&flat->from), widen(&flat->to), flat->width, flat->height, 1}, stream);
}

int cu_copy_3d(const struct copy *copy, struct stream *stream)
{
    return copy ? copy_submit(copy, stream) : CUDA_ERROR_INVALID_VALUE;
}

int cu_copy_batch_v2(const address *to, const address *from, const size_t *sizes, size_t count,
                     const void *attributes, const size_t *attribute_starts, size_t attribute_count,
                     struct stream *stream)
{
    int error =
        to && from && sizes && count && attributes && attribute_starts && attribute_count && stream
            ? 0
            : CUDA_ERROR_INVALID_VALUE;

    for (size_t i = 0; !error && i < count; i++)
        error = cu_copy(to[i], from[i], sizes[i], stream);
    return error;
}

int cu_copy_batch(const address *to, const address *from, const size_t *sizes, size_t count,
                  const void *attributes, const size_t *attribute_starts, size_t attribute_count,
                  size_t *failed, struct stream *stream)
{
    PUT(failed, SIZE_MAX); /* "no copy in particular" */
    return cu_copy_batch_v2(to, from, sizes, count, attributes, attribute_starts, attribute_count,
                            stream);
}

int cu_fill(address target, size_t pitch, unsigned value, size_t width, size_t height,
            struct stream *stream, unsigned element_size)
{
    return fill_submit(&(struct fill){target, pitch, value, element_size, width, height}, stream);
}
