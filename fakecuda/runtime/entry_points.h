/* The entry points of a libcudart. The includer defines RUNTIME, its major version, and
 * ENTRY_POINTS. */
#pragma once

#include "fakecuda/driver/calls.h"
#include "fakecuda/driver/checks.h"
#include "fakecuda/runtime/calls.h"
#include "fakecuda/runtime/copy.h"
#include "fakecuda/runtime/registry.h"
#include "fakecuda/runtime/state.h"

#define RUNTIME_VERSION (RUNTIME == 12 ? 12090 : 13000)

static const struct api_library runtime = {.not_supported = cudaErrorNotSupported,
                                           .runtime_version = RUNTIME,
                                           .check = runtime_check_call,
                                           .devices = checks_devices,
                                           .note_fault = checks_note_fault,
                                           .note_error = runtime_note_error,
                                           .find_kernel = registry_kernel};

#define TABLE "api/cuda_runtime_calls.def"
#define LIBRARY runtime
#include "fakecuda/driver/entry_points.h"
