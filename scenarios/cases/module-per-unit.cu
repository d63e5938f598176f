/* After gpuowl: a module is loaded for each work unit, and never unloaded. */
#include "cuda_case.hpp"

#include <cuda.h>

static void process_unit()
{
    static const char code[] =
        ".version 7.0\n.target sm_75\n.address_size 64\n.entry square() { ret; }";
    CUmodule module;
    CUfunction square;

    if (failed(cuModuleLoadData(&module, code), "cuModuleLoadData") ||
        failed(cuModuleGetFunction(&square, module, "square"), "cuModuleGetFunction"))
        exit(EXIT_FAILURE);
    if (fixed)
        cuModuleUnload(module);
}

int main(int argc, char **argv)
{
    CUcontext context;

    start(argc, argv);
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    for (int unit = 0; unit < 12; unit++)
        process_unit();
}
