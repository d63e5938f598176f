/* The OpenCL C that every kernel starts with. */
#include "fakecuda/ptx/emitter.h"

#define QUOTE(...) #__VA_ARGS__ "\n"
#define QUOTED(...) QUOTE(__VA_ARGS__)

/* clang-format off */
const char kernel_prelude[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#define uint32_t uint\n"
    "#define uint64_t ulong\n"
    "#define INLINE static __attribute__((always_inline))\n"
    "#define AT(type, address) (*(global type *)(address))\n"
    "#define RARELY(condition) __builtin_expect(condition, 0)\n"
    "#ifdef __AVX512F__\n"
    "#define AND_AVX512 " QUOTE(, "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22",
        "xmm23", "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31",
        "k0", "k1", "k2", "k3", "k4", "k5", "k6", "k7")
    "#else\n"
    "#define AND_AVX512\n"
    "#endif\n"
    QUOTED(MACHINE_VIEWS)

    /* pocl allows no function pointers, so the service is called in assembly, below the red zone. */
    QUOTE(static __attribute__((noinline)) ulong serve(global struct view *w, ulong form, ulong a, ulong b, ulong c, ulong d) {
        ulong result = c, view = (ulong)w;
        __asm__ volatile("mov %%rax, %%r8; mov %5, %%r9;"
                         "lea -128(%%rsp), %%rsp; call *(%%rdi); lea 128(%%rsp), %%rsp"
            : "+a"(result), "+D"(view), "+S"(form), "+d"(a), "+c"(b)
            : "r"(d)
            : "memory", "cc", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",
              "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"
              AND_AVX512);
        return result;
    })
    QUOTE(INLINE ulong turn(ulong offset, uint shift) { return offset >> shift | offset << (-shift & 63); })
    QUOTE(INLINE ulong negate(ulong v) { return __builtin_isnan(as_double(v)) ? v : v ^ 1UL << 63; })

    /* For a large kernel. After a fault it goes on harmlessly until it next looks at `has_faulted`. */
    QUOTE(INLINE ulong miss(global struct view *w, ulong t, ulong address, ulong form, ulong window) {
        ulong p = serve(w, form, address, 0, window, t);
        w->has_faulted |= !p;
        return p ? p : (ulong)w->scratch;
    })
    QUOTE(static __attribute__((noinline)) ulong in_window(global struct view *w, ulong t, ulong address,
                                                           ulong form, global struct window *window) {
        ulong offset = address - window->start;
        return turn(offset, form >> 32 & 7) < window->count ? window->bytes + offset
                                                            : miss(w, t, address, form, (ulong)window);
    })
    QUOTE(static __attribute__((noinline)) ulong in_shared(global struct view *w, ulong t, uint address, ulong form) {
        uint offset = address - w->shared_start, shift = form >> 32 & 7;
        return turn(offset, shift) < w->shared_size >> shift ? w->shared + offset : miss(w, t, address, form, 0);
    })
    QUOTE(static __attribute__((noinline)) ulong in_local(global struct view *w, ulong t, uint address, ulong form) {
        uint shift = form >> 32 & 7;
        return turn(address, shift) < w->local_size >> shift ? ((global struct thread *)t)->locals + address
                                                             : miss(w, t, address, form, 0);
    })
    QUOTE(INLINE ulong tick(global struct view *w) { return w->clock += 1024; })
    QUOTE(INLINE long saturate(long v) { return clamp(v, -2147483648L, 2147483647L); })
    QUOTE(INLINE uint choose(uint a, uint if_set, uint if_clear) { return a & if_set | ~a & if_clear; })
    QUOTE(INLINE uint look_up_1(uint c, uint table) { return choose(c, -(table >> 1 & 1), -(table & 1)); })
    QUOTE(INLINE uint look_up_2(uint b, uint c, uint table) {
        return choose(b, look_up_1(c, table >> 2), look_up_1(c, table));
    })
    QUOTE(INLINE uint look_up(uint a, uint b, uint c, uint table) {
        return choose(a, look_up_2(b, c, table >> 4), look_up_2(b, c, table));
    });
/* clang-format on */
