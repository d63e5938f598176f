/* The kernels of cu_kernels.cu, written in OpenCL C. */
#include "kernels.h"
#include "opencl.h"

static const char *source =
    "kernel void saxpy(int n, global const float *x, global float *y, float a) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) y[i] = a * x[i] + y[i];\n"
    "}\n"
    "kernel void product(int n, global const float *a, global const float *b, global float *c) {\n"
    "    local float left[16][16], right[16][16];\n"
    "    int x = get_local_id(0), y = get_local_id(1);\n"
    "    int row = get_global_id(1), column = get_global_id(0);\n"
    "    float sum = 0;\n"
    "    for (int start = 0; start < n; start += 16) {\n"
    "        left[y][x] = a[row * n + start + x];\n"
    "        right[y][x] = b[(start + y) * n + column];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    }\n"
    "    c[row * n + column] = sum;\n"
    "}\n";

int main(void)
{
    cl_int error = 0;

    start(source);
    cl_kernel saxpy = clCreateKernel(program, "saxpy", NULL),
              product = clCreateKernel(program, "product", NULL);
    for (cl_uint i = 1; i <= 3; i++) {
        cl_mem array = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
        clEnqueueFillBuffer(queue, array, &(int){FILL * 0x01010101}, sizeof(int), 0, BYTES, 0, NULL,
                            NULL);
        clSetKernelArg(product, i, sizeof(cl_mem), &array);
        if (i < 3)
            clSetKernelArg(saxpy, i, sizeof(cl_mem), &array);
    }
    clSetKernelArg(saxpy, 0, sizeof(int), &(int){LENGTH});
    clSetKernelArg(saxpy, 3, sizeof(float), &(float){2});
    clSetKernelArg(product, 0, sizeof(int), &(int){SIDE});
    size_t length = LENGTH, group = GROUP, sides[] = {SIDE, SIDE}, tile[] = {TILE, TILE};
    TIME_WARM("saxpy", (error |= clEnqueueNDRangeKernel(queue, saxpy, 1, NULL, &length, &group, 0,
                                                        NULL, NULL),
                        clFinish(queue)));
    TIME_WARM("tiled_product",
              (error |= clEnqueueNDRangeKernel(queue, product, 2, NULL, sides, tile, 0, NULL, NULL),
               clFinish(queue)));
    return error != CL_SUCCESS;
}
