#include "fakecuda/driver/attributes.h"

#include <stdlib.h>

int attributes_get(union launch_value *const *kept, int id, union launch_value *value)
{
    if (id <= 0 || id >= LAUNCH_ATTRIBUTE_COUNT)
        return CUDA_ERROR_INVALID_VALUE;
    return REPLY(value, *kept ? (*kept)[id] : (union launch_value){{0}});
}

int attributes_set(union launch_value **kept, int id, const union launch_value *value)
{
    if (id <= 0 || id >= LAUNCH_ATTRIBUTE_COUNT || !value)
        return CUDA_ERROR_INVALID_VALUE;
    if (!*kept)
        *kept = calloc(LAUNCH_ATTRIBUTE_COUNT, sizeof **kept);
    if (*kept)
        (*kept)[id] = *value;
    return *kept ? 0 : CUDA_ERROR_OUT_OF_MEMORY;
}

int attributes_copy(union launch_value **kept, union launch_value *const *from)
{
    int error = 0;

    for (int id = 1; !error && id < LAUNCH_ATTRIBUTE_COUNT && (*kept || *from); id++)
        error = attributes_set(kept, id, *from ? &(*from)[id] : &(union launch_value){{0}});
    return error;
}
