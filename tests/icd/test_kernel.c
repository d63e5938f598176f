#include "tests/icd/fixture.h"

#include <stdlib.h>

#define STORE_NINE "kernel void k(global int *out) { *out = 9; }"

/* Runs a kernel whose first argument takes the result, and releases it. */
static cl_int result_of(cl_kernel kernel)
{
    cl_mem out = new_buffer(sizeof(cl_int));

    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    OK(clReleaseKernel(kernel));
    cl_int result = read_int(out, 0);
    OK(clReleaseMemObject(out));
    return result;
}

static cl_int result_of_program(cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "k", &error);

    OK(error);
    ck_assert_ptr_eq(ASK(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM), program);
    OK(clReleaseProgram(program));
    return result_of(kernel);
}

TEST(a_scalar_that_equals_a_handle_stays_a_scalar)
{
    cl_kernel kernel = new_kernel("typedef ulong word;"
                                  "kernel void k(global int *out, ulong a, word b) {"
                                  "  *out = (int)(a >> 4) + (int)(b >> 4); }",
                                  "-cl-fast-relaxed-math");
    cl_mem buffer = new_buffer(4);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error);

    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffer));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    OK(clReleaseMemObject(buffer));
    OK(clReleaseSampler(sampler));
    ck_assert_uint_eq((cl_uint)result_of(kernel),
                      (cl_uint)(((uintptr_t)buffer >> 4) + ((uintptr_t)sampler >> 4)));
}

TEST(a_sampler_behind_a_typedef_is_a_handle)
{
    cl_kernel kernel =
        new_kernel("typedef sampler_t picker;"
                   "kernel void k(global int *out, read_only image2d_t in, picker s) {"
                   "  *out = read_imagei(in, s, (int2)(9, 0)).x; }",
                   NULL);
    cl_sampler sampler =
        clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &error);
    cl_mem image =
        clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32},
                        2, 1, 0, (cl_int[8]){1, [4] = 6}, &error);

    OK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &image));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_sampler), &sampler));
    ck_assert_int_eq(result_of(kernel), 6);
    OK(clReleaseMemObject(image));
    OK(clReleaseSampler(sampler));
}

TEST(local_and_null_arguments_and_clones_work)
{
    cl_kernel kernel = new_kernel("kernel void k(global int *out, local int *l, global int *none) {"
                                  "  l[16383] = 3; barrier(CLK_LOCAL_MEM_FENCE);"
                                  "  *out = l[16383] + !none; }",
                                  NULL);

    ck_assert_int_eq(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 1, 65536, NULL));
    OK(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
    cl_kernel clone = clCloneKernel(kernel, &error);
    OK(clReleaseKernel(kernel));
    ck_assert_int_eq(result_of(clone), 4);
}

TEST(a_division_by_zero_does_not_end_the_program)
{
    cl_kernel kernel = new_kernel("kernel void k(global int *out, int zero) {"
                                  "  volatile int q = 1 / zero; *out = 8; }",
                                  NULL);

    OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){0}));
    ck_assert_int_eq(result_of(kernel), 8);
}

TEST(a_binary_can_be_loaded_again)
{
    cl_program first = new_program(STORE_NINE);
    size_t sizes[2];

    OK(clBuildProgram(first, 0, NULL, NULL, NULL, NULL));
    OK(clGetProgramInfo(first, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    unsigned char *binaries[] = {malloc(sizes[0]), malloc(sizes[1])};
    OK(clGetProgramInfo(first, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL));
    OK(clReleaseProgram(first));
    cl_program second = clCreateProgramWithBinary(context, 2, devices, sizes,
                                                  (const unsigned char **)binaries, NULL, &error);
    free(binaries[0]);
    free(binaries[1]);
    OK(clBuildProgram(second, 0, NULL, NULL, NULL, NULL));
    ck_assert_int_eq(result_of_program(second), 9);
}

TEST(programs_compile_and_link)
{
    cl_program header = new_program("int five(void);");
    cl_program parts[] = {
        new_program("#include \"five.h\"\nkernel void k(global int *out) { *out = five(); }"),
        new_program("int five(void) { return 5; }")};

    OK(clCompileProgram(parts[0], 0, NULL, "-DX", 1, &header, (const char *[]){"five.h"}, NULL,
                        NULL));
    OK(clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program whole =
        clLinkProgram(context, 0, NULL, "-cl-fast-relaxed-math", 2, parts, NULL, NULL, &error);
    OK(error);
    OK(clReleaseProgram(header));
    OK(clReleaseProgram(parts[0]));
    OK(clReleaseProgram(parts[1]));
    ck_assert_int_eq(result_of_program(whole), 5);
}

static void CL_CALLBACK note_program(cl_program program, void *seen)
{
    *(cl_program *)seen = program;
}

TEST(a_failed_build_has_a_log_and_calls_back)
{
    cl_program program = new_program("kernel void k() { missing_name; }"), seen = NULL;
    char text[4096];

    ck_assert_int_eq(clBuildProgram(program, 0, NULL, "-DA=1", note_program, &seen),
                     CL_BUILD_PROGRAM_FAILURE);
    ck_assert_ptr_eq(seen, program);
    OK(clGetProgramBuildInfo(program, devices[1], CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
    assert_contains(text, "missing_name");
    OK(clGetProgramBuildInfo(program, devices[1], CL_PROGRAM_BUILD_OPTIONS, sizeof text, text,
                             NULL));
    ck_assert_str_eq(text, "-DA=1");
    OK(clReleaseProgram(program));
}

static void CL_CALLBACK store_four(void *arguments)
{
    **(cl_int **)arguments = 4;
}

TEST(a_native_kernel_gets_the_buffers_bytes)
{
    cl_mem out = new_buffer(4), arguments[] = {out};

    OK(clEnqueueNativeKernel(queue, store_four, arguments, sizeof arguments, 1, &out,
                             (const void *[]){arguments}, NO_EVENTS));
    ck_assert_int_eq(read_int(out, 0), 4);
    OK(clReleaseMemObject(out));
}
