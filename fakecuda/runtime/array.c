/* Arrays, textures and surfaces, which the runtime describes in its own way. */
#include "api/cuda_runtime_types.h"
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/texture.h"
#include "fakecuda/runtime/calls.h"

#include <string.h>

#define FILTER_LINEAR 1

struct channels rt_channels(int x, int y, int z, int w, int kind)
{
    return (struct channels){{x, y, z, w}, kind};
}

static int read_channels(const struct channels *given, unsigned *format, unsigned *count)
{
    if (!given)
        return CUDA_ERROR_INVALID_VALUE;
    if (given->kind > CHANNELS_NONE)
        return entry_unsupported("arrays have plain integer or float elements");
    int bits = given->bits[0];
    unsigned step = bits == 8 ? 0 : bits == 16 ? 1 : 2;
    bool valid = bits == 8 << step && given->kind >= 0 && given->kind < CHANNELS_NONE &&
                 (given->kind != CHANNELS_FLOAT || step);
    for (*count = 1; *count < 4 && given->bits[*count] == bits;)
        ++*count;
    for (size_t i = *count; i < 4; i++)
        valid &= !given->bits[i];
    *format = given->kind == CHANNELS_FLOAT
                  ? FORMAT_HALF * step
                  : (given->kind == CHANNELS_SIGNED ? FORMAT_SIGNED_8 : FORMAT_UNSIGNED_8) + step;
    return valid && *count != 3 ? 0 : cudaErrorInvalidChannelDescriptor;
}

static struct channels channels_of(unsigned format, unsigned count)
{
    struct channels channels = {.kind = format >= FORMAT_HALF       ? CHANNELS_FLOAT
                                        : format >= FORMAT_SIGNED_8 ? CHANNELS_SIGNED
                                                                    : CHANNELS_UNSIGNED};

    for (size_t i = 0; i < min_u64(count, 4); i++)
        channels.bits[i] = (int)array_format_size(format) * 8;
    return channels;
}

int rt_array_create_3d(struct array **result, const struct channels *channels, struct extent size,
                       unsigned flags)
{
    struct array_descriptor descriptor = {size.x, size.y, size.z, .flags = flags};
    int error = read_channels(channels, &descriptor.format, &descriptor.channels);

    return error ? error : cu_array_create_3d(result, &descriptor);
}

int rt_array_create(struct array **result, const struct channels *channels, size_t width,
                    size_t height, unsigned flags)
{
    return rt_array_create_3d(result, channels, (struct extent){width, height, 0}, flags);
}

int rt_mipmap_create(struct array **result, const struct channels *channels, struct extent size,
                     unsigned level_count, unsigned flags)
{
    struct array_descriptor descriptor = {size.x, size.y, size.z, .flags = flags};
    int error = read_channels(channels, &descriptor.format, &descriptor.channels);

    return error ? error : cu_mipmap_create(result, &descriptor, level_count);
}

int rt_array_destroy(struct array *array)
{
    return array ? cu_array_destroy(array) : 0;
}

int rt_mipmap_destroy(struct array *mipmap)
{
    return mipmap ? cu_mipmap_destroy(mipmap) : 0;
}

int rt_array_info(struct channels *channels, struct extent *size, unsigned *flags,
                  struct array *array)
{
    if (!array_find(array, false))
        return CUDA_ERROR_INVALID_HANDLE;
    PUT(channels, channels_of(array->descriptor.format, array->descriptor.channels));
    PUT(size, ((struct extent){array->descriptor.width, array->descriptor.height,
                               array->descriptor.depth}));
    PUT(flags, array->descriptor.flags);
    return 0;
}

int rt_array_channels(struct channels *channels, struct array *array)
{
    return channels ? rt_array_info(channels, NULL, NULL, array) : CUDA_ERROR_INVALID_VALUE;
}

static int read_resource(const struct runtime_resource *given, struct resource *resource,
                         unsigned *format)
{
    if (!given)
        return CUDA_ERROR_INVALID_VALUE;
    *resource = (struct resource){.type = given->type, .array = given->array};
    if (given->type == RESOURCE_ARRAY || given->type == RESOURCE_MIPMAP) {
        const struct array *array = array_find(given->array, given->type == RESOURCE_MIPMAP);
        return array ? REPLY(format, array->descriptor.format) : CUDA_ERROR_INVALID_HANDLE;
    }
    resource->memory.width = given->memory.width;
    resource->memory.height = given->memory.height;
    resource->memory.pitch = given->memory.pitch;
    int error = read_channels(&given->memory.channels, format, &resource->memory.channels);
    resource->memory.format = *format;
    return error;
}

int rt_texture_create(struct texture **result, const struct runtime_resource *given,
                      const struct runtime_sampling *asked, const struct resource_view *view)
{
    struct resource resource;
    unsigned format = 0;
    int error = asked ? read_resource(given, &resource, &format) : CUDA_ERROR_INVALID_VALUE;

    if (error)
        return error;
    if (format < FORMAT_HALF && !asked->normalises_reads && asked->filter == FILTER_LINEAR)
        return cudaErrorInvalidFilterSetting;
    if (asked->normalises_reads && array_format_size(format) > 2)
        return cudaErrorInvalidNormSetting;
    struct sampling sampling = {.filter = asked->filter, .mipmap = asked->mipmap};
    memcpy(sampling.address_modes, asked->address_modes, sizeof sampling.address_modes);
    memcpy(sampling.border, asked->border, sizeof sampling.border);
    sampling.flags = (asked->normalises_reads ? 0U : SAMPLING_AS_INTEGER) |
                     (asked->normalised ? SAMPLING_NORMALISED : 0U) |
                     (asked->is_srgb ? SAMPLING_SRGB : 0U) |
                     (asked->exact_trilinear ? SAMPLING_EXACT_TRILINEAR : 0U) |
                     (asked->seamless ? SAMPLING_SEAMLESS : 0U);
    return cu_texture_create(result, &resource, &sampling, view);
}

int rt_surface_create(struct texture **result, const struct runtime_resource *given)
{
    struct resource resource;
    int error = read_resource(given, &resource, &(unsigned){0});

    return error ? error : cu_surface_create(result, &resource);
}

int rt_texture_sampling(struct runtime_sampling *result, struct texture *texture)
{
    struct sampling sampling;
    int error = result ? cu_texture_sampling(&sampling, texture) : CUDA_ERROR_INVALID_VALUE;

    if (error)
        return error;
    *result =
        (struct runtime_sampling){.filter = sampling.filter,
                                  .normalises_reads = !(sampling.flags & SAMPLING_AS_INTEGER),
                                  .is_srgb = !!(sampling.flags & SAMPLING_SRGB),
                                  .normalised = !!(sampling.flags & SAMPLING_NORMALISED),
                                  .mipmap = sampling.mipmap,
                                  .exact_trilinear = !!(sampling.flags & SAMPLING_EXACT_TRILINEAR),
                                  .seamless = !!(sampling.flags & SAMPLING_SEAMLESS)};
    memcpy(result->address_modes, sampling.address_modes, sizeof sampling.address_modes);
    memcpy(result->border, sampling.border, sizeof sampling.border);
    return 0;
}

int rt_resource(struct runtime_resource *result, struct texture *texture, bool is_surface)
{
    struct resource resource;
    int error = !result      ? CUDA_ERROR_INVALID_VALUE
                : is_surface ? cu_surface_resource(&resource, texture)
                             : cu_texture_resource(&resource, texture);

    if (error)
        return error;
    *result = (struct runtime_resource){.type = resource.type, .array = resource.array};
    if (resource.type >= RESOURCE_LINEAR)
        result->memory = (__typeof__(result->memory)){
            resource.memory.start, channels_of(resource.memory.format, resource.memory.channels),
            resource.memory.width, resource.memory.height, resource.memory.pitch};
    return 0;
}
