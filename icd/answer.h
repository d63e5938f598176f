/* The three parameters with which every clGet...Info call takes its answer. No locking. */
#pragma once

#include "api/opencl_headers.h"

#include <string.h>

struct answer {
    size_t room;
    void *value;
    size_t *size;
};

#define ANSWER_PARAMETERS size_t answer_room, void *answer_value, size_t *answer_size
#define TAKE_ANSWER ((struct answer){answer_room, answer_value, answer_size})
#define PASS_ANSWER(answer) (answer).room, (answer).value, (answer).size
#define ANSWER(answer, type, value) answer_bytes(answer, &(type){value}, sizeof(type))

/* For an answer that the caller then writes piece by piece, if `value` is not NULL. */
static inline cl_int answer_reserve(struct answer answer, size_t size)
{
    if (answer.value && answer.room < size)
        return CL_INVALID_VALUE;
    if (answer.size)
        *answer.size = size;
    return CL_SUCCESS;
}

static inline cl_int answer_bytes(struct answer answer, const void *bytes, size_t size)
{
    cl_int error = answer_reserve(answer, size);

    if (!error && answer.value && size)
        memcpy(answer.value, bytes, size);
    return error;
}

static inline cl_int answer_text(struct answer answer, const char *text)
{
    return answer_bytes(answer, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* For a query whose unsigned type is known only by its size. */
static inline cl_int answer_number(struct answer answer, size_t size, uint64_t number)
{
    return size == sizeof(cl_uint) ? ANSWER(answer, cl_uint, (cl_uint)number)
                                   : ANSWER(answer, cl_ulong, number);
}
