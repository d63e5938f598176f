/* Makes the calls that its input lists, as "NAME A B" with earlier lines' numbers for handles.
 * After each it says the error, and the memory in use on each of two devices. */
#include "opencl_prelude.h"

#include <decoygpu.h>

#define IS(word) (strcmp(name, word) == 0)

static void *made[100000];

static void *opencl(const char *name, long a, long b)
{
    cl_event event = NULL;

    if (IS("cl.context")) /* `b` has a bit for each device */
        return clCreateContext(NULL, b == 3 ? 2 : 1, &devices[b == 2], NULL, NULL, &error);
    if (IS("cl.queue"))
        return clCreateCommandQueue(made[a], devices[b], 0, &error);
    if (IS("cl.buffer"))
        return clCreateBuffer(made[a], 0, b, NULL, &error);
    if (IS("cl.sub_buffer"))
        return clCreateSubBuffer(made[a], 0, CL_BUFFER_CREATE_TYPE_REGION,
                                 &(cl_buffer_region){0, 1}, &error);
    error = IS("cl.event")   ? clEnqueueMarkerWithWaitList(made[a], 0, NULL, &event)
            : IS("touch")    ? touch_on(made[a], made[b])
            : IS("+context") ? clRetainContext(made[a])
            : IS("-context") ? clReleaseContext(made[a])
            : IS("+queue")   ? clRetainCommandQueue(made[a])
            : IS("-queue")   ? clReleaseCommandQueue(made[a])
            : IS("+event")   ? clRetainEvent(made[a])
            : IS("-event")   ? clReleaseEvent(made[a])
            : *name == '+'   ? clRetainMemObject(made[a])
                             : clReleaseMemObject(made[a]);
    return event;
}

/* Not linked, so that the program needs no toolkit. */
static void *cuda(const char *name, long a, long b)
{
    void *runtime = dlopen("libcudart.so.13", RTLD_NOW), *result = NULL;
    int (*call)(void *, long) = (__typeof__(call))dlsym(runtime, name);

    if (IS("cudaSetDevice"))
        error = call((void *)b, 0);
    else if (strstr(name, "Malloc") || strstr(name, "Create"))
        error = call(&result, b);
    else
        error = call(made[a], 0);
    return result;
}

int main(void)
{
    cl_platform_id platform;
    char line[128], *rest;

    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 2, devices, NULL);
    for (void **result = made; fgets(line, sizeof line, stdin); result++) {
        const char *name = strtok_r(line, " ", &rest);
        long a = strtol(rest, &rest, 10), b = strtol(rest, NULL, 10);
        *result = (strncmp(name, "cuda", strlen("cuda")) == 0 ? cuda : opencl)(name, a, b);
        say(error);
        say(decoygpu_memory(DECOYGPU_MEMORY_USED, 0));
        say(decoygpu_memory(DECOYGPU_MEMORY_USED, 1));
    }
}
