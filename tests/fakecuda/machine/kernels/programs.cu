// Whole kernels, for what one instruction cannot show. Each prints a digest of its output.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cstring>
#include <cuda/barrier>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

constexpr int words = 4096;
static int *out;

__device__ int id()
{
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return block * blockDim.x * blockDim.y * blockDim.z + thread;
}

__global__ void three_dimensions(int *out)
{
    out[id()] = threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z + 1000 * blockIdx.x +
                10000 * blockIdx.y + 100000 * blockIdx.z + __shfl_xor_sync(__activemask(), id(), 1);
}

__global__ void barriers_after_exits(int *out)
{
    extern __shared__ int dynamic[];
    __shared__ short fixed[100];
    if (threadIdx.x >= 70)
        return;
    fixed[threadIdx.x] = dynamic[threadIdx.x] = id();
    for (int i = 1; i < 5; i++) {
        __syncthreads();
        int other = dynamic[(threadIdx.x + i) % 70] + fixed[69 - threadIdx.x];
        __syncthreads();
        dynamic[threadIdx.x] += other;
    }
    out[id()] = dynamic[threadIdx.x];
}

__global__ void counting_barriers(int *out)
{
    int count = __syncthreads_count(threadIdx.x % 3 == 0);
    out[id()] = count * 8 + !!__syncthreads_and(threadIdx.x < 999) * 4 +
                !!__syncthreads_and(threadIdx.x) * 2 + !!__syncthreads_or(threadIdx.x == 50);
}

__global__ void named_barriers(int *out)
{
    __shared__ int box[32];
    if (threadIdx.x >= 32 && threadIdx.x < 64) {
        box[threadIdx.x - 32] = id();
        asm volatile("bar.arrive 3, 64;" ::: "memory");
    } else if (threadIdx.x < 32) {
        asm volatile("bar.sync 3, 64;" ::: "memory");
        out[id()] = box[31 - threadIdx.x];
    }
}

__global__ void partial_masks(int *out)
{
    int value = id(), lane = threadIdx.x % 32;
    unsigned mask = __ballot_sync(__activemask(), lane % 3);
    if (lane % 3)
        value +=
            __shfl_sync(mask, value, 1) + __match_any_sync(mask, lane / 4) + __all_sync(mask, lane);
    else
        value -= __shfl_sync(~mask & (threadIdx.x < 64 ? ~0U : 0x3f), value * 2, 3);
    out[id()] = value;
}

__global__ void shuffles_after_exits(int *out)
{
    if (threadIdx.x % 32 >= 20)
        return;
    out[id()] = __ballot_sync(~0U, 1) + __shfl_sync(~0U, id(), 19) + __all_sync(~0U, 1);
}

__global__ void active_masks(int *out)
{
    if (threadIdx.x % 4 == 1)
        out[id() + 1024] = __activemask();
    __syncwarp();
    out[id()] = __activemask();
}

__global__ void warp_in_lockstep(int *out)
{
    __shared__ int sums[64];
    volatile int *shared = sums;
    sums[threadIdx.x] = id();
    __syncthreads();
    for (int step = 32; step && threadIdx.x < 32; step /= 2)
        shared[threadIdx.x] += shared[threadIdx.x + step];
    if (!threadIdx.x)
        out[blockIdx.x] = shared[0];
}

struct Mixed {
    char small;
    double wide;
    short list[5];
    int *out;
};

__device__ __noinline__ Mixed turn(Mixed given, int by)
{
    given.list[by % 5] += given.small;
    given.wide *= by;
    return given;
}

__global__ void structs_by_value(char first, Mixed given, float4 last)
{
    Mixed turned = turn(given, threadIdx.x);
    given.out[id()] = first + turned.list[id() % 5] + turned.wide + given.list[id() % 3] + last.w;
}

__device__ __noinline__ int fibonacci(int n, int *calls)
{
    int mine[2] = {n - 1, n - 2};
    ++*calls;
    return n < 2 ? n : fibonacci(mine[n % 2], calls) + fibonacci(mine[1 - n % 2], calls);
}

__device__ __noinline__ int neighbour(int *any, int value)
{
    any[threadIdx.x] = value;
    __syncthreads();
    value = any[threadIdx.x ^ 1];
    __syncthreads();
    return value;
}

__global__ void calls(int *out)
{
    __shared__ int shared[64];
    int count = 0, value = fibonacci(threadIdx.x % 7, &count);
    value = neighbour(shared, value) + neighbour(out + 1024 + 64 * blockIdx.x, count);
    out[id()] = value * 8 + __isShared(shared) + 2 * __isGlobal(out) + 4 * __isLocal(out);
}

struct Shape {
    __device__ virtual int area(int) const = 0;
};
struct Square : Shape {
    __device__ int area(int side) const override
    {
        return side * side;
    }
};
struct Line : Shape {
    __device__ int area(int side) const override
    {
        return __syncthreads_count(1) - side;
    }
};
__device__ int twice(int value)
{
    return 2 * value;
}
__device__ int negated(int value)
{
    return -value;
}
__device__ int (*functions[])(int) = {twice, negated};

__global__ void indirect_calls(int *out)
{
    Square square;
    Line line;
    const Shape *volatile shape = blockIdx.x ? (Shape *)&square : &line;
    out[id()] = shape->area(id()) + functions[id() % 2](id());
}

__constant__ int weights[4] = {3, 5, 7, 9};
__device__ int table[3] = {10, 20, 30}, *middle = table + 1;
__managed__ int managed = 77;

__global__ void variables(int *out)
{
    int local[20];
    for (int i = 0; i < 20; i++)
        local[i * 7 % 20] = i * weights[(i + id()) % 4];
    out[id()] = local[id() % 20] + *middle + managed + "text"[id() % 5];
    switch (id() % 9) {
    case 0:
        out[id()] ^= 5;
        break;
    case 1:
        out[id()] *= 3;
        break;
    case 2:
        out[id()] /= 7;
        break;
    case 3:
        out[id()] = -out[id()];
        break;
    case 5:
        out[id()] <<= 2;
        break;
    case 6:
        out[id()] %= 11;
        break;
    }
}

__global__ void locks(int *out)
{
    __shared__ int turn;
    if (!threadIdx.x)
        turn = blockDim.x - 1;
    __syncthreads();
    while (atomicAdd(&turn, 0) != threadIdx.x)
        continue;
    while (atomicCAS(out, 0, 1))
        continue;
    *(volatile int *)(out + 1) += id();
    __threadfence();
    atomicExch(out, 0);
    atomicSub(&turn, 1);
}

__global__ void whole_grid(int *out)
{
    cg::grid_group grid = cg::this_grid();
    out[id()] = id() * 3;
    grid.sync();
    out[1024 + id()] = out[grid.size() - 1 - id()];
}

__global__ void groups(int *out)
{
    __shared__ int copied[128];
    __shared__ cg::block_tile_memory<128> scratch;
    cg::thread_block block = cg::this_thread_block(scratch);
    int sum = cg::reduce(cg::tiled_partition<8>(block), id(), cg::plus<int>());
    out[1024 + id()] = sum + cg::reduce(cg::tiled_partition<64>(block), id(), cg::greater<int>());
    block.sync();
    cg::memcpy_async(block, copied, out + 1024 + 128 * blockIdx.x,
                     cuda::aligned_size_t<4>(sizeof copied));
    cg::wait(block);
    out[id()] = copied[127 - threadIdx.x];
}

__global__ void arithmetic(int *out)
{
    float x = id() * 0.37f - 20;
    double y = x * 1.1 + 0.3;
    __half2 pair = __hfma2(__float2half2_rn(x), __floats2half2_rn(0.1f, 3), __float2half2_rn(1));
    out[id()] = __float_as_int(x * x - 3 / x + sqrtf(fabsf(x)) * x);
    out[id() + 512] = __float_as_int(sinf(x) + cosf(x * 1e6f) + fmodf(x, 0.7f) + logf(x + 21));
    out[id() + 1024] = __double2loint(exp(y) + sin(y)) ^ __double2loint(y * y - y / 3);
    out[id() + 1536] = *(int *)&pair ^ __vadd4(id(), 0x01ff7f80) ^ __vabsdiffu4(id(), 0x0a0b0c0d) ^
                       __vmaxs2(id(), 77);
}

__global__ void heap(int *out)
{
    int *block = new int[threadIdx.x + 1];
    block[threadIdx.x] = id();
    out[id()] = block[threadIdx.x] + !malloc(1 << 30);
    delete[] block;
}

__global__ void printing(int *)
{
    printf("%d %5.2f %-4s| %c %llx %hd %+e %% %08.3lf %*d %u %ld\n", id() - 1, 2.5f, "ab", 'z',
           1ULL << 40, 65537, 1e-9, -3.14159, 4, id(), -1, -5L);
    if (!id())
        printf("%s %p %g %#o\n", (char *)nullptr, (void *)16, 1.0 / 3, 8);
}

__global__ void awaits_host(volatile int *flag, int *out)
{
    while (!*flag)
        continue;
    out[id()] = *flag;
}

// On sm_90 this is mbarriers and bulk copies; before, libcu++ does it with atomics.
__global__ void arrive_and_wait(int *out)
{
    __shared__ alignas(16) int tile[64];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cg::this_thread_block();

    out[1024 + id()] = id() * 7;
    if (threadIdx.x == 0)
        init(&barrier, blockDim.x);
    __threadfence();
    block.sync();
    cuda::memcpy_async(block, tile, out + 1024 + blockIdx.x * 64,
                       cuda::aligned_size_t<16>(sizeof tile), barrier);
    for (int round = 0; round < 3; round++) {
        barrier.arrive_and_wait();
        int next = tile[(threadIdx.x + 33) % 64];
        barrier.wait(barrier.arrive());
        tile[threadIdx.x] = next + round;
    }
    if (threadIdx.x % 2)
        return barrier.arrive_and_drop();
    for (int round = 0; round < 2; round++) {
        barrier.arrive_and_wait();
        out[id()] += tile[63 - threadIdx.x];
    }
}

static void show(const char *name)
{
    static int host[words];
    unsigned long long digest = 0;
    int error = cudaGetLastError();

    error = error ? error : cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    for (int word : host)
        digest = digest * 1000003 + (unsigned)word;
    printf("%s = %d, %016llx\n", name, error, digest);
    cudaMemset(out, 0, sizeof host);
}

#define RUN(kernel, ...) (kernel<<<__VA_ARGS__>>>(out), show(#kernel))

int main()
{
    int *flag;
    void *arguments[] = {&out};

    cudaMalloc(&out, words * sizeof *out);
    cudaMemset(out, 0, words * sizeof *out);
    RUN(three_dimensions, dim3(2, 3, 2), dim3(6, 4, 3));
    RUN(barriers_after_exits, 3, 128, 280);
    RUN(counting_barriers, 2, 100);
    RUN(named_barriers, 2, 96);
    RUN(partial_masks, 2, 70);
    RUN(shuffles_after_exits, 2, 64);
    RUN(active_masks, 2, 64);
    RUN(warp_in_lockstep, 4, 64);
    structs_by_value<<<2, 32>>>(-3, {-7, 2.5, {1, 2, 3, 4, 5}, out}, {1, 2, 3, 4});
    show("structs_by_value");
    RUN(calls, 2, 64);
    RUN(indirect_calls, 2, 64);
    RUN(variables, 2, 64);
    RUN(locks, 3, 40);
    cudaLaunchCooperativeKernel((void *)whole_grid, 8, 64, arguments);
    show("whole_grid");
    RUN(groups, 2, 128);
    RUN(arrive_and_wait, 2, 64);
    RUN(arithmetic, 2, 256);
    RUN(heap, 2, 40);
    RUN(printing, 1, 2);
    cudaMallocHost(&flag, sizeof *flag);
    *flag = 0;
    awaits_host<<<2, 4>>>(flag, out);
    *(volatile int *)flag = 5;
    show("awaits_host");
    cudaFreeHost(flag);
    cudaFree(out);
}
