"""pocl's own failure ends the run at once with 125 and its cause, and is not the program's."""

import resource

import pytest
from harness import BUILD, TESTS

LAUNCH = """cl_kernel kernel = new_kernel(); cl_mem buffer = BUFFER(8); size_t one = 1;
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    if (argc > 1) setenv("ROOM", "0", 1);
    atexit(finish);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
    clFinish(queue); say(1); exit(0);"""
FINISH = "static void finish(void) { clFinish(queue); }"
BUILD_SOURCE = """const char *source = "%s";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    say(clBuildProgram(program, 0, NULL, NULL, NULL, NULL)); clReleaseProgram(program);"""
PLENTY = 1 << 30


def on_full_disk(shop, command, room):
    source = (TESTS / "programs/full_cache.c").read_text()
    disk = shop.compile(source, "disk.so", flags=["-shared", "-fPIC"])
    return shop.run(
        ["sh", "-c", f'LD_PRELOAD="$LD_PRELOAD {disk}" exec {command}'],
        "--timeout=60",
        env={"POCL_CACHE_DIR": str(shop.folder / "cache"), "ROOM": str(room)},
    )


def assert_ended_by(result, cause):
    assert (result.status, result.said) == (125, []), result.text
    assert cause in result.report["errors"][0]
    assert "POCL_CACHE_DIR" in result.report["errors"][0]
    assert (result.report["leaks"], result.report["crashes"]) == ([], [])


@pytest.mark.parametrize("room", [0, 100 << 10])
def test_a_disk_that_is_too_full_for_a_build(shop, room):
    assert_ended_by(on_full_disk(shop, shop.opencl(LAUNCH, FINISH), room), "No space left")


def test_a_disk_that_fills_before_a_worker_compiles_the_kernel(shop):
    program = shop.opencl(LAUNCH, FINISH)
    assert_ended_by(on_full_disk(shop, f"{program} late", PLENTY), "No space left")


def test_a_cache_folder_that_cannot_be_made(shop):
    shop.write("file", "")
    result = shop.run(shop.opencl(LAUNCH, FINISH), env={"POCL_CACHE_DIR": "file/cache"})
    assert_ended_by(result, "Not a directory")


@pytest.mark.unsanitized
def test_a_limit_on_the_size_of_files_without_the_runner(shop):
    result = shop.execute(
        shop.opencl(LAUNCH, FINISH),
        env={"POCL_CACHE_DIR": "cache", "OCL_ICD_VENDORS": str(BUILD / "vendors")},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (result.status, result.said) == (125, []), result.text
    assert "File too large" in result.last_line


def test_an_error_in_the_source_is_still_the_programs(shop):
    result = shop.run(shop.opencl(BUILD_SOURCE % "kernel void k() { oops }"))
    assert (result.status, result.said) == (0, [-11]), result.text
