/* Modules, libraries, linking, launches and occupancy. */
#include "cuda_probe.h"

static void variables(void)
{
    CUmodule module;
    CUdeviceptr address;
    size_t size;
    unsigned count;
    char log[256] = "";
    start();
    SAY("null_image", cuModuleLoadData(&module, NULL));
    SAY("empty_image", cuModuleLoadData(&module, ""));
    SAY("later_target",
        cuModuleLoadData(&module, ".version 8.7\n.target sm_100\n.address_size 64\n"));
    SAY("later_version",
        cuModuleLoadData(&module, ".version 99.0\n.target sm_75\n.address_size 64\n"));
    SAY("comment_first",
        cuModuleLoadData(&module, "// x\n.version 7.0\n.target sm_75\n.address_size 64\n"));
    SAY("with_log", cuModuleLoadDataEx(&module, ".version 7.0\n.target sm_75\n.entry (", 2,
                                       (CUjit_option[]){CU_JIT_ERROR_LOG_BUFFER,
                                                        CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES},
                                       (void *[]){log, (void *)sizeof log}));
    SAY("log_has_text", log[0] != 0);
    cuModuleLoadData(&module, sample_ptx);
    cuModuleGetFunctionCount(&count, module);
    SAY("functions", count);
    cuModuleGetGlobal(&address, &size, module, "primes");
    SAY("third_prime", int_at(address + 8));
    SAY("left_out", int_at(address + 12));
    SAY("past_the_end", cuMemcpyHtoD(address, log, 17));
    cuModuleGetGlobal(&address, &size, module, "half");
    SAY("constant", int_at(address + 4));
    cuModuleGetGlobal(&address, NULL, module, "shared_counter");
    SAY("managed", *(int *)address);
    SAY("missing", cuModuleGetGlobal(&address, &size, module, "absent"));
    SAY("no_outputs", cuModuleGetGlobal(NULL, NULL, module, "primes"));
    SAY("null_name", cuModuleGetFunction(&(CUfunction){0}, module, NULL));
    SAY("unload_null", cuModuleUnload(NULL));
}

static void functions(void)
{
    static const int asked[] = {0, 1, 3, 5, 6, 8, 9};
    size_t offset, size;
    const char *name;
    int value;
    start();
    CUfunction mixed = sample_function("mixed");
    for (size_t i = 0; i < sizeof asked / sizeof *asked; i++)
        SAY("attribute", cuFuncGetAttribute(&value, asked[i], mixed) ? -99 : value);
    SAY("bad_attribute", cuFuncGetAttribute(&value, 99, mixed));
    SAY("null_function", cuFuncGetAttribute(&value, 0, NULL));
    SAY("set_read_only", cuFuncSetAttribute(mixed, 0, 1));
    SAY("too_much_shared", cuFuncSetAttribute(mixed, 8, 232448));
    cuFuncGetName(&name, mixed);
    SAY("name", strcmp(name, "mixed"));
    cuFuncGetParamInfo(mixed, 2, &offset, &size);
    SAY("third_offset", offset);
    SAY("third_size", size);
    SAY("fourth", cuFuncGetParamInfo(mixed, 3, &offset, &size));
}

static void launches(void)
{
    char zeroes[32] = {0};
    void *arguments[] = {zeroes, zeroes, zeroes};
    size_t size = 28;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, zeroes, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    start();
    CUfunction mixed = sample_function("mixed"), idle = sample_function("idle");
    SAY("null_function", cuLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SAY("no_arguments", cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SAY("both_ways", cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 0, NULL, arguments, extra));
    SAY("packed", cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    size = 32;
    SAY("packed_too_long", cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    SAY("beyond_own_bound", cuLaunchKernel(mixed, 1, 1, 1, 256, 1, 1, 0, NULL, arguments, NULL));
    SAY("deep_block", cuLaunchKernel(idle, 1, 1, 1, 1, 1, 65, 0, NULL, NULL, NULL));
    SAY("tall_grid", cuLaunchKernel(idle, 1, 65536, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SAY("shared_48k", cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 49152, NULL, arguments, NULL));
    cuFuncSetAttribute(mixed, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100000);
    SAY("shared_opted_in", cuLaunchKernel(mixed, 1, 1, 1, 1, 1, 1, 100000, NULL, arguments, NULL));
    SAY("cooperative", cuLaunchCooperativeKernel(idle, 264, 1, 1, 1024, 1, 1, 0, NULL, NULL));
    SAY("cooperative_too_large",
        cuLaunchCooperativeKernel(idle, 265, 1, 1, 1024, 1, 1, 0, NULL, NULL));
    SAY("extended", cuLaunchKernelEx(&(CUlaunchConfig){1, 1, 1, 1, 1, 1}, idle, NULL, NULL));
    SAY("synchronise", cuCtxSynchronize());
}

static void occupancy(void)
{
    static const int rows[][2] = {{32, 0},      {96, 0},      {1024, 0}, {128, 20000},
                                  {128, 49152}, {128, 49153}, {2048, 0}, {0, 0}};
    int blocks, threads;
    size_t bytes;
    start();
    CUfunction idle = sample_function("idle");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        CUresult error = cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, idle, rows[i][0],
                                                                     (size_t)rows[i][1]);
        SAY("blocks", error ? -(int)error : blocks);
    }
    cuOccupancyMaxPotentialBlockSize(&blocks, &threads, idle, NULL, 0, 0);
    SAY("best_grid", blocks);
    SAY("best_block", threads);
    cuOccupancyMaxPotentialBlockSize(&blocks, &threads, idle, NULL, 0, 200);
    SAY("limited_grid", blocks);
    SAY("limited_block", threads);
    cuOccupancyAvailableDynamicSMemPerBlock(&bytes, idle, 8, 128);
    SAY("shared_for_8", bytes);
    cuOccupancyAvailableDynamicSMemPerBlock(&bytes, idle, 1, 128);
    SAY("shared_for_1", bytes);
}

static void libraries(void)
{
    CUlibrary library;
    CUkernel kernel;
    CUfunction function;
    CUmodule module;
    CUdeviceptr address;
    int value;
    cuInit(0);
    SAY("load_without_context",
        cuLibraryLoadData(&library, sample_ptx, NULL, NULL, 0, NULL, NULL, 0));
    SAY("kernel", cuLibraryGetKernel(&kernel, library, "idle"));
    SAY("missing", cuLibraryGetKernel(&(CUkernel){0}, library, "absent"));
    SAY("function_without_context", cuKernelGetFunction(&function, kernel));
    SAY("attribute", cuKernelGetAttribute(&value, 0, kernel, 0));
    start();
    SAY("function", cuKernelGetFunction(&function, kernel));
    SAY("launch_kernel_handle",
        cuLaunchKernel((CUfunction)kernel, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    SAY("function_attribute_of_kernel", cuFuncGetAttribute(&value, 0, (CUfunction)kernel));
    cuLibraryGetGlobal(&address, NULL, library, "primes");
    cuMemsetD32(address, 8, 1);
    SAY("managed", cuLibraryGetManaged(&address, NULL, library, "shared_counter"));
    SAY("not_managed", cuLibraryGetManaged(&address, NULL, library, "primes"));
    cuLibraryGetModule(&module, library);
    SAY("unload_its_module", cuModuleUnload(module));
    cuDevicePrimaryCtxReset(0);
    start();
    cuLibraryGetGlobal(&address, NULL, library, "primes");
    SAY("fresh_after_reset", int_at(address));
    SAY("unload", cuLibraryUnload(library));
    SAY("unload_null", cuLibraryUnload(NULL));
}

static void linking(void)
{
    static const char caller[] =
        ".version 7.0\n.target sm_75\n.address_size 64\n.extern .func helper();\n"
        ".visible .entry outer() { call helper, (); ret; }\n";
    static const char callee[] =
        ".version 7.0\n.target sm_75\n.address_size 64\n.visible .func helper() { ret; }\n";
    CUlinkState state;
    CUmodule module;
    void *image;
    size_t size;
    start();
    SAY("load_unresolved", cuModuleLoadData(&module, caller));
    cuLinkCreate(0, NULL, NULL, &state);
    cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)caller, sizeof caller, "caller", 0, NULL, NULL);
    SAY("unresolved", cuLinkComplete(state, &image, &size));
    cuLinkCreate(0, NULL, NULL, &state);
    SAY("nonsense", cuLinkAddData(state, CU_JIT_INPUT_PTX, "words", 6, NULL, 0, NULL, NULL));
    cuLinkCreate(0, NULL, NULL, &state);
    SAY("missing_file", cuLinkAddFile(state, CU_JIT_INPUT_PTX, "absent.ptx", 0, NULL, NULL));
    cuLinkCreate(0, NULL, NULL, &state);
    cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)caller, sizeof caller, "caller", 0, NULL, NULL);
    cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)callee, sizeof callee, "callee", 0, NULL, NULL);
    SAY("complete", cuLinkComplete(state, &image, &size));
    SAY("load", cuModuleLoadData(&module, image));
    SAY("destroy", cuLinkDestroy(state));
    SAY("function", cuModuleGetFunction(&(CUfunction){0}, module, "outer"));
    SAY("destroy_null", cuLinkDestroy(NULL));
}

RUN_CASES(CASE(variables), CASE(functions), CASE(launches), CASE(occupancy), CASE(libraries),
          CASE(linking))
