#include "fakecuda/driver/texture.h"

#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/region.h"

struct texture {
    struct owned owned;
    struct resource resource;
    struct sampling sampling;
    struct resource_view view;
};

static void finalise(struct object *object)
{
    context_disown((struct owned *)object);
    object_retire(object);
}

static void describe(const struct object *object, struct object_access *access)
{
    const struct resource *resource = &((const struct texture *)object)->resource;

    context_describe_owned(object, access);
    access->leads_to_address =
        resource->type <= RESOURCE_MIPMAP ? (uintptr_t)resource->array : resource->memory.start;
}

static struct object_type textures = OBJECT_TYPE(struct texture, finalise, .describe = describe);
static struct object_type surfaces = OBJECT_TYPE(struct texture, finalise, .describe = describe);

static int check_resource(const struct resource *resource)
{
    const struct device *device = context_current()->device;

    if (!resource || resource->type < RESOURCE_ARRAY || resource->type > RESOURCE_PITCHED)
        return CUDA_ERROR_INVALID_VALUE;
    if (resource->type <= RESOURCE_MIPMAP)
        return array_find(resource->array, resource->type == RESOURCE_MIPMAP)
                   ? 0
                   : CUDA_ERROR_INVALID_HANDLE;
    size_t element = array_format_size(resource->memory.format) * resource->memory.channels;
    size_t size = resource->memory.width, pitch = resource->memory.pitch;
    if (!element || resource->memory.channels == 3 ||
        resource->memory.start % max_u64((size_t)device_number(device, CUDA_texture_alignment), 1))
        return CUDA_ERROR_INVALID_VALUE;
    if (resource->type == RESOURCE_PITCHED) {
        size = saturating_multiply(size, element);
        if (!resource->memory.height || pitch < size ||
            pitch % max_u64((size_t)device_number(device, CUDA_texture_pitch_alignment), 1))
            return CUDA_ERROR_INVALID_VALUE;
        size = saturating_add(size, saturating_multiply(pitch, resource->memory.height - 1));
    }
    return region_check(resource->memory.start, size, false, false);
}

static int create(struct texture **result, struct object_plan plan, const struct resource *resource)
{
    int error = result ? check_resource(resource) : CUDA_ERROR_INVALID_VALUE;

    if (error)
        return error;
    struct texture *texture = context_reserve_object(context_current(), plan);
    if (!texture)
        return CUDA_ERROR_OUT_OF_MEMORY;
    texture->resource = *resource;
    entry_publish(&texture->owned.object);
    return REPLY(result, texture);
}

int cu_texture_create(struct texture **result, const struct resource *resource,
                      const struct sampling *sampling, const struct resource_view *view)
{
    int error =
        sampling
            ? create(result, (struct object_plan){.type = &textures, .kind = KIND_CUDA_TEXTURE},
                     resource)
            : CUDA_ERROR_INVALID_VALUE;

    if (error)
        return error;
    (*result)->sampling = *sampling;
    if (view)
        (*result)->view = *view;
    return 0;
}

int cu_surface_create(struct texture **result, const struct resource *resource)
{
    if (!resource || resource->type != RESOURCE_ARRAY)
        return CUDA_ERROR_INVALID_VALUE;
    return create(result, (struct object_plan){.type = &surfaces, .kind = KIND_CUDA_SURFACE},
                  resource);
}

static int destroy(struct object_type *type, struct texture *texture)
{
    return !texture                    ? 0
           : entry_find(type, texture) ? context_release(&texture->owned)
                                       : CUDA_ERROR_INVALID_VALUE;
}

int cu_texture_destroy(struct texture *texture)
{
    return destroy(&textures, texture);
}

int cu_surface_destroy(struct texture *surface)
{
    return destroy(&surfaces, surface);
}

int cu_texture_resource(struct resource *resource, struct texture *texture)
{
    return entry_find(&textures, texture) ? REPLY(resource, texture->resource)
                                          : CUDA_ERROR_INVALID_VALUE;
}

int cu_texture_sampling(struct sampling *sampling, struct texture *texture)
{
    return entry_find(&textures, texture) ? REPLY(sampling, texture->sampling)
                                          : CUDA_ERROR_INVALID_VALUE;
}

int cu_texture_view(struct resource_view *view, struct texture *texture)
{
    return entry_find(&textures, texture) ? REPLY(view, texture->view) : CUDA_ERROR_INVALID_VALUE;
}

int cu_surface_resource(struct resource *resource, struct texture *surface)
{
    return entry_find(&surfaces, surface) ? REPLY(resource, surface->resource)
                                          : CUDA_ERROR_INVALID_VALUE;
}
