/* After llama.cpp: an out-of-memory error is handled, but stays as the last error, and the check
 * after the next piece of work takes it for its own. */
#include "cuda_case.hpp"

static void *allocate_some(size_t size)
{
    void *memory;

    for (; cudaMalloc(&memory, size) == cudaErrorMemoryAllocation; size /= 2)
        if (fixed)
            cudaGetLastError();
    return memory;
}

int main(int argc, char **argv)
{
    start(argc, argv);
    void *memory = allocate_some(96 << 20);
    cudaMemset(memory, 0, 1024);
    bool broken = failed(cudaGetLastError(), "the work");
    cudaFree(memory);
    return broken ? EXIT_FAILURE : EXIT_SUCCESS;
}
