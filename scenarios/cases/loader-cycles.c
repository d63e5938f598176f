/* After the OpenCL ICD loader: a host program opens it, lists the platforms and closes it, again
 * and again. Whatever the loader keeps for each driver is lost each time. The fixed form keeps the
 * loader open, which is all that a program can do about it. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define CYCLES 10

static void list_platforms(int flags)
{
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | flags);
    __typeof__(&clGetPlatformIDs) list = loader ? dlsym(loader, "clGetPlatformIDs") : NULL;
    cl_uint count = 0;

    if (!list || list(0, NULL, &count) != CL_SUCCESS || count != 1)
        exit(EXIT_FAILURE);
    dlclose(loader);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < CYCLES; i++)
        list_platforms(argc > 1 && strcmp(argv[1], "fixed") == 0 ? RTLD_NODELETE : 0);
    return EXIT_SUCCESS;
}
