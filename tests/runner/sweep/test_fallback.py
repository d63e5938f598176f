"""The memory search, on programs that go on when an allocation fails."""

import pytest

SEARCH = ("--memory-search", "--kernels=skip")
STAGES = r"""
static cl_program program;
/* Works on `size` bytes, if they fit. */
int stage(const char *name, size_t size) {
    cl_mem buffer = BUFFER(size);
    if (!buffer) return 0;
    cl_kernel kernel = clCreateKernel(program, name, &error);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL);
    clReleaseKernel(kernel);
    return !clReleaseMemObject(buffer);
}
int tiles(const char *name, int count) {
    while (count && stage(name, 16)) count--;
    return !count;
}
void build(void) {
    const char *source = "#define K(name) kernel void name(global char *p) {}\nK(a) K(b) K(c)";
    program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}
"""
CASES = {
    "all on the CPU": ('stage("a", 64);', 64),
    "one stage on the CPU": ('stage("a", 8); stage("b", 64);', 64),
    "a part on the CPU": ('stage("a", 64) || tiles("a", 3);', 64),
    "tiles": ('stage("a", 64) || tiles("a", 4);', 16),
    "tiles by another kernel": ('stage("a", 64) || tiles("c", 4);', 16),
    "one stage in tiles, one on the CPU": ('stage("a", 64) || tiles("a", 4); stage("b", 32);', 32),
}


@pytest.mark.parametrize("case", CASES)
def test_a_size_fits_only_if_the_gpu_does_all_the_work(shop, case):
    body, smallest = CASES[case]
    result = shop.sweep(shop.opencl(f"build(); {body} clReleaseProgram(program);", STAGES), *SEARCH)
    search = result.report["memory_search"]
    assert (result.status, search["smallest"]) == (0, smallest)
    assert all(run["fell_back"] != run["passed"] for run in search["runs"])
    assert "the command did less on the GPU: kernel " in result.text


def test_cuda_launches_count_too(cuda):
    body = """CUmodule module; CUfunction idle;
        cudaFree(0);
        cuModuleLoadData(&module, idle_ptx); cuModuleGetFunction(&idle, module, "idle");
        if (!cudaMalloc(&p, 64 * MIB)) cuLaunchKernel(idle, 2, 1, 1, 3, 1, 1, 0, 0, 0, 0);
        cudaFree(p); cuModuleUnload(module);"""
    result = cuda.sweep(cuda.c(body), *SEARCH)
    assert result.report["memory_search"]["smallest"] >= 64 << 20
    assert "kernel idle ran 0 of 6 threads" in result.text


@pytest.mark.parametrize(("use", "undone"), [("touch(a);", "transfers"), ("", "allocations")])
def test_without_kernels_other_work_counts(shop, use, undone):
    program = shop.opencl(f"cl_mem a = BUFFER(64); if (a) {{ {use} clReleaseMemObject(a); }}")
    result = shop.sweep(program, *SEARCH)
    assert result.report["memory_search"]["smallest"] == 64
    assert f"it made 0 of 1 {undone}" in result.text


@pytest.mark.fast
def test_a_program_that_never_uses_the_card_gets_no_answer(shop):
    result = shop.sweep(shop.opencl(""), *SEARCH)
    assert (result.status, result.report["memory_search"]["smallest"]) == (125, None)
