/* Arrays and mipmapped arrays. Their elements lie packed, row after row. */
#pragma once

#include "fakecuda/driver/context.h"

#define MOST_LEVELS 20

struct array {
    struct owned owned; /* hidden for a level of a mipmap */
    struct array_descriptor descriptor;
    struct device *device;
    uint64_t cost;
    char *storage;        /* NULL until first use */
    unsigned level_count; /* 0 unless it is a mipmap */
    struct array *levels[MOST_LEVELS];
};

/* NULL for a bad handle. */
struct array *array_find(const struct array *handle, bool is_mipmap);

/* Whether an array that was checked earlier is still there. */
bool array_is_there(const struct array *array);

/* Of one channel; 0 for a format that we don't have. */
size_t array_format_size(unsigned format);

static inline size_t array_element_size(const struct array_descriptor *descriptor)
{
    return array_format_size(descriptor->format) * descriptor->channels;
}

/* NULL if the host refuses, which is recorded. */
char *array_bytes(struct array *array);
