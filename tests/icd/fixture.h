/* These tests call the driver through the loader. They run under `decoygpu run` with icd.yaml, so
 * each is also checked for leaks and misuse. */
#pragma once

#define FIXTURE fixture_start, fixture_stop

#include "api/opencl_headers.h"
#include "tests/suites.h"

#include <stdbool.h>

#define OK(call) ck_assert_int_eq(call, CL_SUCCESS)

/* The answer of a clGet...Info function. */
#define ASK(type, function, ...) \
    ({ \
        type answer_; \
        OK(function(__VA_ARGS__, sizeof(type), &answer_, NULL)); \
        answer_; \
    })

#define NO_EVENTS 0, NULL, NULL

enum { GENERIC, ACCELERATOR, GT640, DEVICE_COUNT };

extern cl_platform_id platform;
extern cl_device_id devices[DEVICE_COUNT];
extern cl_context context; /* of the first two devices */
extern cl_command_queue queue;
extern cl_int error;

void fixture_start(void);
void fixture_stop(void);

cl_mem new_buffer(size_t size);
cl_program new_program(const char *source);

/* The one kernel of the source, which must be named k. */
cl_kernel new_kernel(const char *source, const char *options);

cl_int read_int(cl_mem buffer, size_t index);
