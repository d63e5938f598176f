/* After CUMA: three allocations, and one free. */
#include "cuda_case.hpp"

void testfunc()
{
    int *first, *second, *third;

    cudaMalloc(&first, 64);
    cudaMalloc(&second, 64);
    cudaMalloc(&third, 64);
    cudaFree(third);
    if (fixed) {
        cudaFree(first);
        cudaFree(second);
    }
}

int main(int argc, char **argv)
{
    start(argc, argv);
    testfunc();
}
