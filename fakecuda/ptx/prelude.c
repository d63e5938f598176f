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
    "#define PARAMETERS ((ulong)env + sizeof(struct kernel_env))\n"
    "#define RARELY(condition) __builtin_expect(condition, 0)\n"
    QUOTED(ABI_STRUCTS)

    /* OpenCL C has no syntax for a pointer to a function, but a parameter of function type is one. */
    QUOTE(static __attribute__((noinline)) ulong call_service(ulong service(ulong, ulong, ulong, ulong, ulong, ulong),
                                                              global struct kernel_env *env, ulong op, ulong a, ulong b, ulong c, ulong d) {
        return ((__typeof__(service))env->service)((ulong)env, op, a, b, c, d);
    })
    "#define serve(...) call_service(0, __VA_ARGS__)\n"
    QUOTE(INLINE ulong rotate_right(ulong offset, uint shift) { return offset >> shift | offset << (-shift & 63); })
    QUOTE(INLINE ulong negate(ulong v) { return __builtin_isnan(as_double(v)) ? v : v ^ 1UL << 63; })

    /* Bounds checks as functions, for a large kernel. After a fault they return scratch memory, so
     * the kernel goes on harmlessly until it next looks at `has_faulted`. */
    QUOTE(INLINE ulong miss(global struct kernel_env *env, ulong t, ulong address, ulong op, ulong cache) {
        ulong p = serve(env, op, address, 0, cache, t);
        env->has_faulted |= !p;
        return p ? p : (ulong)env->scratch;
    })
    QUOTE(static __attribute__((noinline)) ulong in_range(global struct kernel_env *env, ulong t, ulong address,
                                                           ulong op, global struct range_cache *cache) {
        ulong offset = address - cache->start;
        return rotate_right(offset, op >> 32 & 7) < cache->count ? cache->bytes + offset
                                                            : miss(env, t, address, op, (ulong)cache);
    })
    QUOTE(static __attribute__((noinline)) ulong in_shared(global struct kernel_env *env, ulong t, uint address, ulong op) {
        uint offset = address - env->shared_start, shift = op >> 32 & 7;
        return rotate_right(offset, shift) < env->shared_size >> shift ? env->shared + offset : miss(env, t, address, op, 0);
    })
    QUOTE(static __attribute__((noinline)) ulong in_local(global struct kernel_env *env, ulong t, uint address, ulong op) {
        uint shift = op >> 32 & 7;
        return rotate_right(address, shift) < env->local_size >> shift ? ((global struct thread *)t)->locals + address
                                                             : miss(env, t, address, op, 0);
    })
    QUOTE(INLINE ulong tick(global struct kernel_env *env) { return env->clock += 1024; })
    QUOTE(INLINE long saturate(long v) { return clamp(v, -2147483648L, 2147483647L); })
    QUOTE(INLINE uint select_bits(uint a, uint if_set, uint if_clear) { return a & if_set | ~a & if_clear; })
    QUOTE(INLINE uint lop3_1(uint c, uint table) { return select_bits(c, -(table >> 1 & 1), -(table & 1)); })
    QUOTE(INLINE uint lop3_2(uint b, uint c, uint table) {
        return select_bits(b, lop3_1(c, table >> 2), lop3_1(c, table));
    })
    QUOTE(INLINE uint lop3(uint a, uint b, uint c, uint table) {
        return select_bits(a, lop3_2(b, c, table >> 4), lop3_2(b, c, table));
    });
/* clang-format on */
