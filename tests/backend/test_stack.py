"""pocl starts and compiles on a stack of ours, however small the program's are."""

import pytest

WORK = """static void *work(void *unused) {
    start();
    cl_kernel kernel = new_kernel(); cl_mem buffer = BUFFER(4); size_t one = 1, size = 0;
    cl_program program; int value = 0;
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL);
    say(value);
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    const unsigned char *binary = malloc(size);
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    program = clCreateProgramWithBinary(context, 1, devices, &size, &binary, NULL, &error);
    say(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    free((void *)binary); clReleaseProgram(program);
    clReleaseMemObject(buffer); clReleaseKernel(kernel); stop();
    return unused;
}
int main(int argc, char **argv) {
    pthread_attr_t attributes; pthread_t thread; cl_uint count;
    clGetPlatformIDs(0, NULL, &count); /* the loader's own start needs more */
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, atoi(argv[1]) << 10);
    pthread_setattr_default_np(&attributes);
    pthread_create(&thread, NULL, work, NULL); pthread_join(thread, NULL);
}"""


@pytest.mark.unsanitized
@pytest.mark.parametrize(("kibibytes", "flags"), [(24, []), (128, ["-fsanitize=address"])])
def test_every_thread_has_a_small_stack(shop, kibibytes, flags):
    program = shop.compile(
        f'#include "opencl_prelude.h"\n{WORK}',
        flags=["-D_GNU_SOURCE", "-lOpenCL", "-pthread", *flags],
    )
    result = shop.run([program, str(kibibytes)], env={"POCL_CACHE_DIR": "cache"})
    assert (result.status, result.said) == (0, [7, 0]), result.text
    assert "WARNING" not in result.text
