/* Times the search for references over a heap of 1 GiB, in which one lost allocation keeps it from
 * ending early. cuCtxDestroy runs the same search as an exit does.
 *
 *     decoygpu run -- ./reach BLOCK_SIZE array|tree|list|shuffled-list [held]
 *
 * With "held", an unreachable block has the address, so every pointer must be followed. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define HEAP_SIZE ((size_t)1 << 30)
#define CHUNK_HEADER 8

void **root;

static double seconds(void)
{
    struct rusage usage; /* the search runs in a child */

    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void shuffle(void ***blocks, size_t count)
{
    for (size_t i = count; i > 1; i--) {
        size_t other = (size_t)random() % i;
        void **last = blocks[i - 1];
        blocks[i - 1] = blocks[other];
        blocks[other] = last;
    }
}

static void fill_heap(size_t size, const char *shape)
{
    size_t count = HEAP_SIZE / (size + CHUNK_HEADER);
    size_t children = strcmp(shape, "tree") == 0 ? 2 : 1;
    void ***blocks = calloc(count, sizeof *blocks);

    for (size_t i = 0; blocks && i < count; i++)
        if (!(blocks[i] = malloc(size)) || !memset(blocks[i], 0x3f, size))
            exit(1);
    root = (void **)blocks;
    if (!blocks || strcmp(shape, "array") == 0)
        return;
    if (strcmp(shape, "list") != 0)
        shuffle(blocks, count);
    for (size_t i = 1; i < count; i++)
        blocks[(i - 1) / children][(i - 1) % children] = blocks[i];
    root = blocks[0];
    free(blocks);
}

int main(int count, char **arguments)
{
    CUcontext context;
    CUdeviceptr lost;

    if (count < 3 || cuInit(0) || cuCtxCreate(&context, NULL, 0, 0) || cuMemAlloc(&lost, 8))
        return 1;
    if (count > 3 && (root = calloc(4, sizeof *root)))
        ((void *volatile *)root)[3] = (void *)(size_t)lost;
    *(volatile CUdeviceptr *)&lost = 0;
    fill_heap(strtoul(arguments[1], NULL, 10), arguments[2]);
    double start = seconds();
    cuCtxDestroy(context);
    printf("%.2f s\n", seconds() - start);
}
