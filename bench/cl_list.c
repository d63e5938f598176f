/* Only lists the devices, as many programs do before they decide not to use one. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char name[256];

    return clGetPlatformIDs(1, &platform, NULL) ||
           clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) ||
           clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL) || puts(name) < 0;
}
