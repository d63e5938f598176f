/* Leaks a million buffers from a thousand stacks, and prints how long that took and how large the
 * ledger is. It runs only under `decoygpu run`. */
#define CL_TARGET_OPENCL_VERSION 300
#include "timing.h"

#include <CL/cl.h>
#include <glob.h>
#include <sys/stat.h>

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

int main(void)
{
    double start = now_ns();
    char pattern[4096];
    struct stat status;
    glob_t ledgers;

    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    for (unsigned site = 0; site < SITES; site++)
        leak(site, DEPTH);
    snprintf(pattern, sizeof pattern, "%s/ledger-*", getenv("DECOYGPU_RUN"));
    if (glob(pattern, 0, NULL, &ledgers) || stat(ledgers.gl_pathv[0], &status))
        return EXIT_FAILURE;
    printf("run %.0f\nledger_bytes %lld\n", now_ns() - start, (long long)status.st_size);
    return EXIT_SUCCESS;
}
