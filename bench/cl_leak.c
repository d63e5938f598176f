/* Leaks a million buffers from a thousand stacks, and prints how long that took and how large the
 * ledger is. It runs only under `decoygpu run`. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define SITES 1000
#define LEAKS_PER_SITE 1000
#define DEPTH 10

static cl_context context;
static volatile unsigned turns[2];

/* Each bit of `site` chooses between two lines. */
__attribute__((noinline)) static void leak(unsigned site, unsigned depth)
{
    if (!depth) {
        for (int i = 0; i < LEAKS_PER_SITE; i++)
            clCreateBuffer(context, CL_MEM_READ_WRITE, 16, NULL, NULL);
    } else if (site & 1) {
        leak(site >> 1, depth - 1);
        turns[0]++;
    } else {
        leak(site >> 1, depth - 1);
        turns[1]++;
    }
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(void)
{
    double start = now();
    char pattern[4096];
    struct stat status;
    glob_t ledgers;

    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    for (unsigned site = 0; site < SITES; site++)
        leak(site, DEPTH);
    snprintf(pattern, sizeof pattern, "%s/ledger-*", getenv("DECOYGPU_RUN"));
    if (glob(pattern, 0, NULL, &ledgers) || stat(ledgers.gl_pathv[0], &status))
        return EXIT_FAILURE;
    printf("run %.0f\nledger_bytes %lld\n", now() - start, (long long)status.st_size);
    return EXIT_SUCCESS;
}
