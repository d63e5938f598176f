/* The linker. It checks its inputs and bundles them, for a later load to read together. */
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/module.h"

#include <stdlib.h>
#include <string.h>

enum { INPUT_CUBIN, INPUT_PTX, INPUT_FAT_BINARY, INPUT_OBJECT, INPUT_LIBRARY, INPUT_NVVM };

struct link {
    struct object object;
    struct jit_options options; /* the program must keep these */
    struct image image;
    struct bundle *bundle;
};

static void finalise(struct object *object)
{
    image_clear(&((struct link *)object)->image);
    free(((struct link *)object)->bundle);
    object_retire(object);
}

static struct object_type links = OBJECT_TYPE(struct link, finalise);

int cu_link_create(unsigned count, const int *names, void **values, struct link **result)
{
    if (!result)
        return CUDA_ERROR_INVALID_VALUE;
    struct link *link = entry_reserve((struct object_plan){.type = &links, .kind = KIND_CUDA_LINK});
    if (!link)
        return CUDA_ERROR_OUT_OF_MEMORY;
    link->options = (struct jit_options){count, names, values};
    jit_options_report(link->options, "");
    entry_publish(&link->object);
    return REPLY(result, link);
}

static int add_image(struct link *link, const void *data, size_t size)
{
    struct problem problem = {""};
    int error = image_add(&link->image, data, size, library_target(), &problem);

    if (error)
        jit_options_report(link->options, problem.text);
    return error ? error : image_bundle(&link->bundle, data, size);
}

int cu_link_add(struct link *link, int type, const char *data, size_t size)
{
    int error = 0;

    if (!entry_find(&links, link))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!data || !size || type < INPUT_CUBIN || type > INPUT_NVVM)
        return CUDA_ERROR_INVALID_VALUE;
    if (type == INPUT_NVVM)
        return entry_unsupported("NVVM input cannot be linked");
    if (type < INPUT_OBJECT)
        return add_image(link, data, size);
    /* The host's objects and archives have fat binaries inside. */
    for (size_t length; !error && (length = image_next_fat_binary(&data, &size));
         data += length, size -= length)
        error = add_image(link, data, length);
    return error;
}

int cu_link_add_file(struct link *link, int type, const char *path)
{
    size_t size;
    char *data = path ? image_read_file(path, &size) : NULL;
    int error = data   ? cu_link_add(link, type, data, size)
                : path ? CUDA_ERROR_FILE_NOT_FOUND
                       : CUDA_ERROR_INVALID_VALUE;

    free(data);
    return error;
}

int cu_link_complete(struct link *link, void **data, size_t *size)
{
    struct problem problem;

    if (!entry_find(&links, link))
        return CUDA_ERROR_INVALID_HANDLE;
    if (!image_is_resolved(&link->image, &problem)) {
        jit_options_report(link->options, problem.text);
        return CUDA_ERROR_UNKNOWN; /* as the real linker */
    }
    if (!link->bundle)
        return CUDA_ERROR_INVALID_VALUE;
    PUT(size, link->bundle->size);
    return REPLY(data, link->bundle);
}

int cu_link_destroy(struct link *link)
{
    return entry_find(&links, link) ? entry_release(&link->object) : CUDA_ERROR_INVALID_HANDLE;
}
