/* All of libcuda, libcudart or libnvidia-ml: LIBRARY says which, and a runtime has a VERSION. */
#include "fakecuda/symbols.h"

#define DRIVER 1
#define RUNTIME 2
#define NVML 3
#ifndef VERSION
#define VERSION 0
#endif

    .macro stub library, name, only_version
    .if \library == LIBRARY && (\library != RUNTIME || \only_version == 0 || \only_version == VERSION)
    .balign STUB_SIZE
    .globl \name
    .type \name, @function
\name:
    mov $(number + (VERSION << VERSION_SHIFT)), %r11d
    jmp *decoygpu_private_cuda@GOTPCREL(%rip)
    .size \name, . - \name
    .endif
    .set number, number + 1
    .endm

    .text
    .set number, 0
#define DRIVER_STUB(name, suffix, version, function) stub DRIVER, name##suffix, version;
#define RUNTIME_STUB(name, suffix, version, function) stub RUNTIME, name##suffix, version;
#define NVML_STUB(name, suffix, version, function) stub NVML, name##suffix, version;
    CUDA_DRIVER_API(NO_CALL, DRIVER_STUB)
    CUDA_RUNTIME_API(NO_CALL, RUNTIME_STUB)
    NVML_API(NO_CALL, NVML_STUB)

    .section .note.GNU-stack, "", @progbits
