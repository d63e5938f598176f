/* Numbers the symbols of the CUDA libraries: the driver's, then the runtime's, then NVML's. Each
 * exported function is a stub that puts its number in r11 and jumps to decoygpu_private_cuda.
 * Assembly includes this too. */
#pragma once

#include "api/cuda_driver_calls.h"
#include "api/cuda_runtime_calls.h"
#include "api/nvml_calls.h"

#define NO_CALL(...)
#define CUDA_SYMBOLS(X) \
    CUDA_DRIVER_API(NO_CALL, X) CUDA_RUNTIME_API(NO_CALL, X) NVML_API(NO_CALL, X)

/* A runtime's stubs add its major version, shifted by this much. */
#define VERSION_SHIFT 16
#define STUB_SIZE 16

#ifndef __ASSEMBLER__
#define SYMBOL_ID(name, suffix, version, function) SYMBOL_##name##suffix##_##version,
enum { CUDA_SYMBOLS(SYMBOL_ID) SYMBOL_COUNT };
#undef SYMBOL_ID
#endif
