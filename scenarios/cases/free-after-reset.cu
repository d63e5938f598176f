/* After ALIEN: the device is reset first, and the free that follows fails unseen. */
#include "cuda_case.hpp"

int main(int argc, char **argv)
{
    void *world;

    start(argc, argv);
    if (failed(cudaMalloc(&world, 1 << 20), "cudaMalloc"))
        return EXIT_FAILURE;
    if (!fixed)
        cudaDeviceReset();
    cudaFree(world);
    cudaDeviceReset();
}
