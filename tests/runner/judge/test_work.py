"""A verdict says how much was checked, and why that may be less than it seems."""

import pytest

ONLY_ASKS = """#include "opencl_prelude.h"
int main(void) { cl_uint count; return clGetPlatformIDs(0, NULL, &count); }"""


def only_asks(shop):
    return shop.compile(ONLY_ASKS, flags=["-lOpenCL"])


@pytest.mark.parametrize("mode", ["run", "skip"])
def test_a_pass_counts_objects_and_launches(shop, mode):
    program = shop.opencl("""
        const char *source = "kernel void k() {}";
        cl_program built = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        clBuildProgram(built, 0, NULL, NULL, NULL, NULL);
        cl_kernel kernel = clCreateKernel(built, "k", NULL);
        for (cl_uint dimensions = 0; dimensions < 3; dimensions++) // the first is refused
            clEnqueueNDRangeKernel(queue, kernel, dimensions, 0, (size_t[]){1, 1}, 0, 0, 0, 0);
        clFinish(queue);
        clReleaseKernel(kernel);
        clReleaseProgram(built);""")
    result = shop.run(["sh", "-c", f"{program}; {program}"], "--require-work", "--kernels", mode)
    assert (result.report["objects_created"], result.report["launches"]) == (8, 4)
    assert result.last_line.startswith(
        "decoygpu: PASS: no leaks; 8 objects created and 4 launches in 2 processes"
    )


def test_a_cuda_launch_alone_is_work(cuda):
    source = "__global__ void k() {}\nint main() { k<<<1, 1>>>(); k<<<0, 1>>>(); }"
    result = cuda.run(cuda.nvcc(source), "--require-work")
    assert (result.status, result.report["launches"]) == (0, 1)


@pytest.mark.fast
def test_a_run_without_work_says_so_and_fails_on_request(shop):
    program = only_asks(shop)
    assert shop.run(program).last_line == (
        "decoygpu: PASS: nothing was checked; 0 objects created and 0 launches in 1 process"
    )
    for result in (
        shop.run(program, "--require-work"),
        shop.run(program, scenario="require_work: true"),
        shop.run("true", "--require-work", "--allow-no-gpu"),
    ):
        assert (result.status, result.last_line.endswith("so nothing was checked")) == (23, True)


def test_a_run_without_work_leaves_the_baseline_alone(shop):
    known = "leak cl.buffer clCreateBuffer: main (1)\n"
    flags = ["--baseline", shop.write("known.txt", known), "--update-baseline", "--require-work"]
    assert shop.run(only_asks(shop), *flags).status == 23
    assert (shop.folder / "known.txt").read_text() == known


def test_a_sweep_requires_no_work_of_a_run_with_a_fault(shop):
    source = """#include "opencl_prelude.h"
        int main(void) {
            cl_context made = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
            if (made) clReleaseContext(made);
        }"""
    assert shop.sweep(shop.compile(source, flags=["-lOpenCL"]), "--require-work").status == 0
