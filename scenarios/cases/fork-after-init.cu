/* After vLLM: the parent counts the GPUs, which starts the driver, and then forks its worker. */
#include "cuda_case.hpp"

#include <cuda.h>
#include <sys/wait.h>
#include <unistd.h>

static int count_gpus()
{
    int count = 0;

    if (!failed(cuInit(0), "cuInit"))
        cuDeviceGetCount(&count);
    return count;
}

int main(int argc, char **argv)
{
    int status;

    start(argc, argv);
    if (!fixed)
        count_gpus();
    if (fork() == 0)
        return count_gpus() ? EXIT_SUCCESS : EXIT_FAILURE;
    wait(&status);
    return status == 0 && count_gpus() ? EXIT_SUCCESS : EXIT_FAILURE;
}
