/* The way into every CUDA call, for x86-64. */
#include "fakecuda/symbols.h"

    .text
    .globl decoygpu_private_cuda
    .type decoygpu_private_cuda, @function
decoygpu_private_cuda:
.Lgate:
    .cfi_startproc
    sub $56, %rsp
    .cfi_adjust_cfa_offset 56
    mov %rdi, 0(%rsp)
    mov %rsi, 8(%rsp)
    mov %rdx, 16(%rsp)
    mov %rcx, 24(%rsp)
    mov %r8, 32(%rsp)
    mov %r9, 40(%rsp)
    mov %r11d, %edi
    mov %rsp, %rsi
    lea 64(%rsp), %rdx
    call entry_dispatch
    add $56, %rsp
    .cfi_adjust_cfa_offset -56
    ret
    .cfi_endproc
    .size decoygpu_private_cuda, . - decoygpu_private_cuda

/* What cuGetProcAddress hands out. */
    .set number, 0
    .balign STUB_SIZE
    .globl entry_stubs
    .hidden entry_stubs
entry_stubs:
#define STUB(...) mov $number, %r11d; jmp .Lgate; .balign STUB_SIZE; .set number, number + 1;
    CUDA_DRIVER_API(NO_CALL, STUB)

    .section .data.rel.ro, "aw"
    .balign 8
    .globl entry_functions
    .hidden entry_functions
entry_functions:
#define FUNCTION(name, suffix, version, function) .quad function;
    CUDA_SYMBOLS(FUNCTION)

    .section .note.GNU-stack, "", @progbits
