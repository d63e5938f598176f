/* The entry points of libcuda. */
#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/checks.h"

static const struct api_library driver = {.not_supported = CUDA_ERROR_NOT_SUPPORTED,
                                          .check = checks_for_driver_call,
                                          .devices = checks_devices,
                                          .note_fault = checks_note_fault};

#define TABLE "api/cuda_driver_calls.def"
#define LIBRARY driver
#define ENTRY_POINTS decoygpu_private_cuda
#include "fakecuda/driver/entry_points.h"
