// One kernel fault for each run, chosen by its name. Prints what each call then returns.
#include <cassert>
#include <cstdio>
#include <cstring>

__device__ __noinline__ int descend(volatile int *depth)
{
    int next = *depth + 1;
    return next ? descend(&next) + *depth : 0;
}

__global__ void fault(int which, int *memory, int far)
{
    __shared__ int shared[8];
    int local[8] = {};

    shared[0] = 0;
    switch (blockIdx.x == 1 && threadIdx.x == 2 ? which : -1) {
    case 0:
        memory[far] = 1;
        break;
    case 1:
        *memory = *(int *)((char *)memory + far % 2);
        break;
    case 2:
        shared[far] = 1;
        break;
    case 3:
        local[far] = 1;
        break;
    case 4:
        __trap();
        break;
    case 5:
        assert(far < 0);
        break;
    case 6:
        *memory = descend(memory);
        break;
    case 7:
        *memory = ((int (*)())(size_t)(far - 1))();
        break;
    case 8:
    case 9:
        atomicAdd(memory, 1);
        break;
    }
    if (far < 0)
        memory[1] = shared[-far] + local[-far];
}

int main(int, char **arguments)
{
    static const char *const names[] = {"global", "misaligned", "shared",  "local", "trap",
                                        "assert", "recursion",  "pointer", "freed", "host"};
    int which = 0, *memory, host = 0;

    while (strcmp(names[which], arguments[1]) != 0)
        which++;
    cudaMalloc(&memory, 64);
    cudaMemset(memory, 0, 64);
    if (which == 8)
        cudaFree(memory);
    fault<<<2, 4>>>(which, which == 9 ? &host : memory, (1 << 21) + 1);
    int launched = cudaGetLastError(), synchronised = cudaDeviceSynchronize();
    printf("%s = %d, %d, %d\n", names[which], launched, synchronised,
           which == 8 ? 0 : cudaFree(memory));
}
