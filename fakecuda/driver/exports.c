/* All of a library with one of NVIDIA's names: each function jumps to its entry point in
 * libdecoygpu.so. The build compiles this once for each library, with TABLE, the array's name in
 * ENTRY_POINTS and, for a runtime, its major version in RUNTIME. */
#include "api/cuda_runtime_types.h"
#include "api/nvml_types.h"
#include "api/parameters.h"
#include "api/symbol_numbers.h"

extern const any_entry_point ENTRY_POINTS[SYMBOL_COUNT];

#define RETURN_STATUS return
#define RETURN_VALUE return
#define RETURN_VOID

#define EXPORT(symbol, version, kind, result, parameters) \
    result symbol(PARAMETER_DECLARATIONS(parameters)); \
    result symbol(PARAMETER_DECLARATIONS(parameters)) \
    { \
        RETURN_##kind((__typeof__(&symbol))ENTRY_POINTS[SYMBOL_NUMBER(symbol, version)])( \
            PARAMETER_NAMES(parameters)); \
    }

/* In the runtime's table, a version other than 0 is the only runtime that has the symbol. */
#ifndef RUNTIME
#define EXPORT_IN(version) EXPORT
#else
#define EXPORT_IN(version) EXPORT_IN_##version
#define EXPORT_IN_0 EXPORT
#if RUNTIME == 12
#define EXPORT_IN_12 EXPORT
#define EXPORT_IN_13(...)
#else
#define EXPORT_IN_12(...)
#define EXPORT_IN_13 EXPORT
#endif
#endif

#define ENTRY_POINT(call, symbol, version, is_per_thread, kind, result, parameters, body) \
    EXPORT_IN(version)(symbol, version, kind, result, parameters)
#include TABLE
