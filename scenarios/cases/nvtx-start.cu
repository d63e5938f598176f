/* After NVTX v3 as Julia uses it: built as a shared library, and opened at run time. In the buggy
 * form nvtxInitialize goes through a bad pointer, as it did with MinGW. */
#ifdef CASE_LIBRARY

#define NVTX_EXPORT_API
#include <nvtx3/nvToolsExt.h>

extern "C" void spoil_table()
{
    NVTX_VERSIONED_IDENTIFIER(nvtxGlobals).nvtxInitialize_impl_fnptr =
        reinterpret_cast<nvtxInitialize_impl_fntype>(0x18);
}

#else

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>

template <typename Function> static Function *find(void *library, const char *name)
{
    void *function = library ? dlsym(library, name) : nullptr;

    if (!function)
        std::exit(EXIT_FAILURE);
    return reinterpret_cast<Function *>(function);
}

int main(int argc, char **argv)
{
    void *nvtx = dlopen(std::getenv("CASE_LIBRARY"), RTLD_NOW), *memory = nullptr;

    cudaSetDevice(0);
    if (argc > 1 && std::strcmp(argv[1], "buggy") == 0)
        find<void()>(nvtx, "spoil_table")();
    find<void(const void *)>(nvtx, "nvtxInitialize")(nullptr);

    find<int(const char *)>(nvtx, "nvtxRangePushA")("upload");
    cudaMalloc(&memory, 64);
    find<int()>(nvtx, "nvtxRangePop")();
    return cudaFree(memory) == cudaSuccess ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
