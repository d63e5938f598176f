/* After stdexec: the allocation succeeds, the copy fails, and the function returns. */
#include "cuda_case.hpp"

static int *upload(int value)
{
    int *memory;

    if (failed(cudaMalloc(&memory, sizeof value), "cudaMalloc"))
        return nullptr;
    if (!failed(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice), "cudaMemcpy"))
        return memory;
    if (fixed)
        cudaFree(memory);
    return nullptr;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    int *memory = upload(7);
    cudaFree(memory);
    return memory ? EXIT_SUCCESS : EXIT_FAILURE;
}
