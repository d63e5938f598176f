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


BUILD = """
cl_int build(const char *source, const char *options) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_int error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    clReleaseProgram(program);
    return error;
}"""


def test_a_failed_build_is_shown_with_its_log(shop):
    body = """const char *sources[] = {"int f() { return nope; }", "#error other", "#error other"};
        for (int i = 0; i < 3; i++) build(sources[i], NULL);
        build("", "-no-such-option");"""
    program = shop.opencl(body, BUILD)
    result = shop.run(program, "--html", "page.html")
    assert [(each["count"], each["log"]) for each in result.report["failed_builds"]] == [
        (1, "error: <source>:1:18: use of undeclared identifier 'nope'\n"),
        (2, "error: <source>:1:2: other\n"),
        (1, "Invalid build option: -no-such-option\n"),
    ]
    assert (result.status, result.last_line.endswith("; 4 kernel builds failed")) == (0, True)
    sweep = shop.sweep(program, "--calls", "clCreateContext", "--allow-exit-leaks")
    for text in (result.text, sweep.text, (shop.folder / "page.html").read_text()):
        assert "use of undeclared identifier" in text


def test_ptx_that_does_not_load_is_a_failed_build(cuda):
    program = cuda.c("""cudaFree(0);
        CUmodule module;
        cuModuleLoadData(&module, ".version 8.0\\n.target sm_50\\n.address_size 64\\n.entry 7");""")
    (build,) = cuda.run(program).report["failed_builds"]
    assert (build["call"], "line 4 of the PTX" in build["log"]) == ("cuModuleLoadData", True)


def test_hidden_devices_get_a_warning(cuda):
    program = cuda.c("int count; cudaGetDeviceCount(&count);")

    def warnings(*lists):
        script = "; ".join(f"CUDA_VISIBLE_DEVICES={each} {program}" for each in lists)
        found = cuda.run(["sh", "-c", script], "--devices=2").report["warnings"]
        return [text.removeprefix("CUDA_VISIBLE_DEVICES hid ").split(",")[0] for text in found]

    assert warnings("1,0") == warnings("0", "1") == []
    assert warnings("1") == ["1 of the 2 devices from every process"]
    assert warnings("2", "", "0,1") == ["every device from ./program and 1 more process"]
    assert "hid every device" in cuda.sweep(program, env={"CUDA_VISIBLE_DEVICES": "1"}).text


def test_a_run_that_an_unsupported_call_stopped_leads_with_it(shop):
    body = "clFinish(queue); if (!clCreateFromGLBuffer(context, 0, 1, NULL)) return 3;"
    result = shop.run(shop.opencl(body, "#include <CL/cl_gl.h>"), "--fail", "clFinish")
    assert (result.status, result.text.split()[0]) == (3, "UNSUPPORTED")
    assert result.last_line.startswith(
        "decoygpu: FAIL: decoygpu does not support what clCreateFromGLBuffer asked; the command"
    )
