// Prints the nanoseconds of a warm saxpy and of a warm tiled matrix product; see cl_kernels.c.
#include "kernels.h"

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

__global__ void product(int n, const float *a, const float *b, float *c)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y,
        column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

int main()
{
    float *arrays[3];

    for (float *&array : arrays) {
        cudaMalloc(&array, BYTES);
        cudaMemset(array, FILL, BYTES);
    }
    TIME_WARM("saxpy", (saxpy<<<LENGTH / GROUP, GROUP>>>(LENGTH, 2, arrays[0], arrays[1]),
                        cudaDeviceSynchronize()));
    TIME_WARM("tiled_product", (product<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(
                                    SIDE, arrays[0], arrays[1], arrays[2]),
                                cudaDeviceSynchronize()));
    for (float *array : arrays)
        cudaFree(array);
    return cudaGetLastError();
}
