#include "inject/landing.h"

#include "inject/audit.h"

const void *landing_entry_points_12, *landing_entry_points_13;
void landing_12(void), landing_13(void), landing_load(void);

/* The argument registers are saved around the load. No function of the runtime takes a float. */
#define LANDING(version) \
    __asm__(".text\n" \
            ".globl landing_" #version "\n.hidden landing_" #version "\n" \
            "landing_" #version ":\n" \
            "    cmpq $0, landing_entry_points_" #version "(%rip)\n" \
            "    jne 1f\n" \
            "    push %rdi; push %rsi; push %rdx; push %rcx; push %r8; push %r9; push %r11\n" \
            "    call landing_load\n" \
            "    pop %r11; pop %r9; pop %r8; pop %rcx; pop %rdx; pop %rsi; pop %rdi\n" \
            "1:  mov landing_entry_points_" #version "(%rip), %rax\n" \
            "    jmp *(%rax, %r11, 8)\n")

LANDING(12);
LANDING(13);

void landing_load(void)
{
    __atomic_store_n(&landing_entry_points_12, audit_find_own_symbol("decoygpu_private_cudart12"),
                     __ATOMIC_RELEASE);
    __atomic_store_n(&landing_entry_points_13, audit_find_own_symbol("decoygpu_private_cudart13"),
                     __ATOMIC_RELEASE);
}

uintptr_t landing_for(unsigned version)
{
    return (uintptr_t)(version == 12 ? landing_12 : landing_13);
}
