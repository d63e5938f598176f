/* Usage: scale live|pairs|threads|children|leaks COUNT. It uses OpenCL, or CUDA with -DCUDA. */
#include "timing.h"

#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAIRS_PER_THREAD 20000
#define MOST_THREADS 64
#define STRIDE 7919 /* a prime, so that objects go in another order than they came */

#ifdef CUDA
#include <cuda.h>

static void start(void)
{
    CUcontext context;

    check(cuInit(0));
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
}

static void stop(void)
{
    check(cuDevicePrimaryCtxRelease(0));
}

static void *make(void)
{
    CUdeviceptr address;

    check(cuMemAlloc(&address, 16));
    return (void *)address;
}

static void drop(void *object)
{
    check(cuMemFree((CUdeviceptr)object));
}
#else
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

static _Thread_local cl_context context;

static void start(void)
{
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
}

static void stop(void)
{
    check(clReleaseContext(context));
}

static void *make(void)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, 16, NULL, NULL);
}

static void drop(void *object)
{
    check(clReleaseMemObject(object));
}
#endif

static void live(long count)
{
    void **all = calloc(count, sizeof *all);

    check(!all);
    start();
    for (long i = 0; i < count; i++)
        all[i] = make();
    for (long i = 0; i < count; i++)
        drop(all[i * STRIDE % count]);
    stop();
    free(all);
}

static void pairs(long count)
{
    start();
    while (count--)
        drop(make());
    stop();
}

static void *work(void *unused)
{
    pairs(PAIRS_PER_THREAD);
    return unused;
}

static void threads(long count)
{
    pthread_t all[MOST_THREADS];

    check(count > MOST_THREADS);
    for (long i = 0; i < count; i++)
        check(pthread_create(&all[i], NULL, work, NULL));
    for (long i = 0; i < count; i++)
        check(pthread_join(all[i], NULL));
}

static void children(long count)
{
    while (count--)
        if (!fork())
            exit(work(NULL) != NULL);
    for (int status; wait(&status) > 0;)
        check(status);
}

static void leaks(long count)
{
    start();
    while (count--)
        make();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(long count);
    } workloads[] = {{"live", live},
                     {"pairs", pairs},
                     {"threads", threads},
                     {"children", children},
                     {"leaks", leaks}};

    for (size_t i = 0; argc == 3 && i < sizeof workloads / sizeof *workloads; i++) {
        if (strcmp(argv[1], workloads[i].name) == 0) {
            workloads[i].run(strtol(argv[2], NULL, 10));
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
