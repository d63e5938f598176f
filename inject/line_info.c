#include "inject/line_info.h"

#include "core/base.h"

#define MOST_OPTIONS 1024

typedef int compiler(void *subject, int count, const char *const *options);

/* A process may hold several versions of the libraries. */
static compiler *wrapped[8];

static int compile(size_t slot, void *subject, int count, const char *const *options)
{
    const char *more[MOST_OPTIONS + 1];
    bool is_needed = count >= 0 && count <= MOST_OPTIONS && (options || !count);

    for (int i = 0; is_needed && i < count; i++) {
        more[i] = options[i];
        is_needed = options[i] && !after(options[i], "-lineinfo") &&
                    !after(options[i], "--generate-line-info") && !are_equal(options[i], "-G") &&
                    !are_equal(options[i], "-g") && !after(options[i], "--device-debug");
    }
    if (!is_needed)
        return wrapped[slot](subject, count, options);
    more[count] = "-lineinfo";
    return wrapped[slot](subject, count + 1, more);
}

#define WRAPPER(slot) \
    static int compile_##slot(void *subject, int count, const char *const *options) \
    { \
        return compile(slot, subject, count, options); \
    }

/* clang-format off */
WRAPPER(0) WRAPPER(1) WRAPPER(2) WRAPPER(3) WRAPPER(4) WRAPPER(5) WRAPPER(6) WRAPPER(7)

static compiler *const wrappers[COUNT_OF(wrapped)] = {
    compile_0, compile_1, compile_2, compile_3, compile_4, compile_5, compile_6, compile_7};
/* clang-format on */

bool line_info_is_for(const char *library_name)
{
    return after(library_name, "libnvrtc") || after(library_name, "libnvJitLink");
}

uintptr_t line_info_wrap(const char *symbol, uintptr_t function)
{
    if (!are_equal(symbol, "nvrtcCompileProgram") && !are_equal(symbol, "nvJitLinkCreate") &&
        !after(symbol, "__nvJitLinkCreate"))
        return function;
    for (size_t slot = 0; slot < COUNT_OF(wrapped); slot++) {
        compiler *known = NULL;
        if (__atomic_compare_exchange_n(&wrapped[slot], &known, (compiler *)function, false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) ||
            known == (compiler *)function)
            return (uintptr_t)wrappers[slot];
    }
    return function;
}
