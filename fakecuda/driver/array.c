#include "fakecuda/driver/array.h"

#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/memory.h"
#include "fakecuda/driver/schedule.h"
#include "tracker/budget.h"
#include "tracker/storage.h"

#define CUBE_FACES 6
#define SPARSE_OR_DEFERRED 0xc0U
#define ALL_FLAGS 0x1ffU
#define FIRST_SPECIAL_FORMAT 0x91U
#define LAST_SPECIAL_FORMAT 0xcbU

static uint64_t size_of(const struct array_shape *shape)
{
    return saturating_multiply(
        saturating_multiply(shape->width, array_element_size(shape)),
        saturating_multiply(max_u64(shape->height, 1), max_u64(shape->depth, 1)));
}

static void finalise(struct object *object)
{
    struct array *array = (struct array *)object;

    for (size_t i = 0; i < array->level_count; i++)
        if (array->levels[i])
            entry_drop(&array->levels[i]->owned.object);
    context_disown(&array->owned);
    budget_give(array->device->index, array->cost);
    storage_give(array->storage, size_of(&array->shape));
    object_retire(object);
}

static struct object_type arrays =
    OBJECT_TYPE(struct array, finalise, .describe = context_describe_owned);

struct array *array_find(const struct array *handle, bool is_mipmap)
{
    struct array *array = entry_find(&arrays, handle);
    return array && (array->level_count > 0) == is_mipmap ? array : NULL;
}

bool array_is_there(const struct array *array)
{
    return pool_contains(&arrays.pool, array) && !array->owned.object.finalised;
}

size_t array_format_size(unsigned format)
{
    if (format >= FORMAT_UNSIGNED_8 && format <= FORMAT_UNSIGNED_32)
        return (size_t)1 << (format - FORMAT_UNSIGNED_8);
    if (format >= FORMAT_SIGNED_8 && format <= FORMAT_SIGNED_32)
        return (size_t)1 << (format - FORMAT_SIGNED_8);
    return format == FORMAT_HALF ? 2 : format == FORMAT_FLOAT ? 4 : 0;
}

char *array_bytes(struct array *array)
{
    if (!array->storage)
        array->storage = storage_take(size_of(&array->shape));
    if (!array->storage)
        process_internal_error("the host refused the address space for an array");
    return array->storage;
}

/* An attribute of 0 allows nothing in that direction. */
static bool fits(const struct device *device, const struct array_shape *shape, int width,
                 int height, int depth)
{
    return shape->width <= (size_t)device_number(device, width) &&
           shape->height <= (size_t)device_number(device, height) &&
           shape->depth <= (size_t)device_number(device, depth);
}

static bool has_valid_size(const struct device *device, const struct array_shape *shape)
{
    bool layered = shape->flags & ARRAY_LAYERED;

    if (!shape->width || (layered && !shape->depth) || (!layered && shape->depth && !shape->height))
        return false;
    if (shape->flags & ARRAY_CUBEMAP)
        return shape->width == shape->height &&
               (layered ? shape->depth % CUBE_FACES == 0 : shape->depth == CUBE_FACES) &&
               fits(device, shape, CUDA_maximum_texturecubemap_width,
                    CUDA_maximum_texturecubemap_width, CUDA_maximum_texturecubemap_layered_layers);
    if (layered)
        return fits(device, shape, CUDA_maximum_texture2d_array_width,
                    CUDA_maximum_texture2d_array_height, CUDA_maximum_texture2d_array_numslices);
    return fits(device, shape, CUDA_maximum_texture2d_width, CUDA_maximum_texture2d_height, 0) ||
           fits(device, shape, CUDA_maximum_texture3d_width, CUDA_maximum_texture3d_height,
                CUDA_maximum_texture3d_depth) ||
           fits(device, shape, CUDA_maximum_texture3d_width_alternate,
                CUDA_maximum_texture3d_height_alternate, CUDA_maximum_texture3d_depth_alternate);
}

static int check_shape(const struct array_shape *shape)
{
    if (shape->flags & SPARSE_OR_DEFERRED ||
        (shape->format >= FIRST_SPECIAL_FORMAT && shape->format <= LAST_SPECIAL_FORMAT))
        return entry_unsupported("arrays are dense, and have plain integer or float elements");
    bool valid = !(shape->flags & ~ALL_FLAGS) && array_element_size(shape) &&
                 shape->channels <= 4 && shape->channels != 3 &&
                 has_valid_size(context_current()->device, shape);
    return valid ? 0 : CUDA_ERROR_INVALID_VALUE;
}

static struct array_shape shape_of_level(struct array_shape shape, unsigned level)
{
    shape.width = max_u64(shape.width >> level, 1);
    shape.height = max_u64(shape.height >> level, shape.height > 0);
    if (!(shape.flags & (ARRAY_LAYERED | ARRAY_CUBEMAP)))
        shape.depth = max_u64(shape.depth >> level, shape.depth > 0);
    return shape;
}

static int create(struct array **result, const struct array_shape *shape, unsigned level_count)
{
    struct context *context = context_current();
    int error = result && shape ? check_shape(shape) : CUDA_ERROR_INVALID_VALUE;
    uint64_t size = 0;

    for (unsigned level = 0; !error && level < max_u64(level_count, 1); level++) {
        struct array_shape smaller = shape_of_level(*shape, level);
        size = saturating_add(size, size_of(&smaller));
    }
    if (!error)
        error = entry_gate(context_devices(context), size);
    if (error)
        return error;
    struct array *array =
        context_reserve_object(context, (struct object_plan){.type = &arrays,
                                                             .kind = KIND_CUDA_ARRAY,
                                                             .charged = context_devices(context),
                                                             .bytes = size,
                                                             .prepaid = true});
    if (!array)
        return CUDA_ERROR_OUT_OF_MEMORY;
    /* Small ones share pages on a real card. */
    uint64_t page_size = context->device->spec->cuda.page_size,
             cost = size > page_size / 2 ? round_up(size, page_size) : size;
    array->device = context->device;
    if (!memory_take(context->device, KIND_CUDA_ARRAY, cost)) {
        object_discard(&array->owned.object);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    array->cost = cost;
    array->shape = *shape;
    array->level_count = level_count;
    entry_publish(&array->owned.object);
    return REPLY(result, array);
}

int cu_array_create_3d(struct array **result, const struct array_shape *shape)
{
    return create(result, shape, 0);
}

int cu_array_create(struct array **result, const struct flat_array_shape *shape)
{
    return shape ? create(result,
                          &(struct array_shape){shape->width, shape->height, 0, shape->format,
                                                shape->channels, 0},
                          0)
                 : CUDA_ERROR_INVALID_VALUE;
}

int cu_mipmap_create(struct array **result, const struct array_shape *shape, unsigned level_count)
{
    if (!shape)
        return CUDA_ERROR_INVALID_VALUE;
    uint64_t longest = max_u64(max_u64(shape->width, shape->height),
                               shape->flags & (ARRAY_LAYERED | ARRAY_CUBEMAP) ? 1 : shape->depth);
    uint64_t most = min_u64((uint64_t)(64 - __builtin_clzll(longest | 1)), MOST_LEVELS);
    return create(result, shape, (unsigned)min_u64(max_u64(level_count, 1), most));
}

int cu_mipmap_level(struct array **result, struct array *mipmap, unsigned level)
{
    if (!array_find(mipmap, true))
        return CUDA_ERROR_INVALID_HANDLE;
    if (level >= mipmap->level_count)
        return CUDA_ERROR_INVALID_VALUE;
    if (!mipmap->levels[level]) {
        struct array *array = entry_reserve(
            (struct object_plan){.type = &arrays, .kind = KIND_CUDA_ARRAY, .hidden = true});
        if (!array)
            return CUDA_ERROR_OUT_OF_MEMORY;
        array->device = mipmap->device;
        array->shape = shape_of_level(mipmap->shape, level);
        entry_publish(&array->owned.object);
        mipmap->levels[level] = array;
    }
    return REPLY(result, mipmap->levels[level]);
}

static int destroy(struct array *array, bool is_mipmap)
{
    schedule_wait_to_release(context_current());
    if (!array_find(array, is_mipmap))
        return CUDA_ERROR_INVALID_HANDLE;
    return array->owned.object.hidden ? 0 : context_release(&array->owned);
}

int cu_array_destroy(struct array *array)
{
    return destroy(array, false);
}

int cu_mipmap_destroy(struct array *mipmap)
{
    return destroy(mipmap, true);
}

int cu_array_shape_3d(struct array_shape *shape, struct array *array)
{
    return array_find(array, false) ? REPLY(shape, array->shape) : CUDA_ERROR_INVALID_HANDLE;
}

int cu_array_shape(struct flat_array_shape *flat, struct array *array)
{
    struct array_shape shape;
    int error = cu_array_shape_3d(&shape, array);

    return error ? error
                 : REPLY(flat, ((struct flat_array_shape){shape.width, shape.height, shape.format,
                                                          shape.channels}));
}
