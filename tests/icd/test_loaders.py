"""The driver under each ICD loader: the system's, those that tools/need-loaders fetches, and any in
DECOYGPU_TEST_LOADERS, a list of folders with colons between them."""

import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, DECOYGPU, SOURCE, TESTS, copy_example, functions

FETCHED = SOURCE / "build/loaders"
LOADERS = {
    "system": None,
    "ocl-icd": FETCHED / "ocl-icd/lib",
    "nvidia": FETCHED / "cuda-opencl/targets/x86_64-linux/lib",
    **{path: Path(path) for path in os.environ.get("DECOYGPU_TEST_LOADERS", "").split(":") if path},
}


def use_loader(shop, name):
    folder = LOADERS[name]
    if folder and not (folder / "libOpenCL.so.1").exists():
        pytest.skip(f"needs {folder}; tools/need-loaders fetches it")
    if folder:
        shop.environment["LD_LIBRARY_PATH"] = str(folder)
    return shop


@pytest.fixture(params=LOADERS)
def loader(shop, request):
    return use_loader(shop, request.param)


@pytest.fixture(params=[name for name in LOADERS if name != "nvidia"])
def loader_with_layers(shop, request):
    return use_loader(shop, request.param)


@pytest.mark.parametrize("icd", ["1.0", "2.0"])
def test_the_drivers_own_tests(loader, icd):
    scenario = (TESTS / "icd/icd.yaml").read_text() + f"drivers: [{{icd: {icd}}}]\n"
    result = loader.run(str(BUILD / "tests/check-icd"), scenario=scenario)
    assert result.status == 0, result.out + result.text


def test_the_opencl_scenarios(loader):
    result = loader.decoygpu("test", SOURCE / "scenarios/opencl")
    assert result.status == 0, result.text


LIST = """#include "opencl_prelude.h"
int main() {
    cl_platform_id platforms[16]; cl_uint count = 0; char name[99], version[99];
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count; i++) {
        cl_platform_id owner = platforms[i];
        clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof version, version, NULL);
        if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 8, devices, &device_count))
            device_count = 0;
        if (device_count) {
            cl_context_properties own[] = {CL_CONTEXT_PLATFORM, (intptr_t)platforms[i], 0};
            clGetDeviceInfo(devices[0], CL_DEVICE_PLATFORM, sizeof owner, &owner, NULL);
            clGetDeviceInfo(devices[0], CL_DEVICE_VERSION, sizeof version, version, NULL);
            context = clCreateContextFromType(own, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
            if (clReleaseMemObject(BUFFER(8)) || clReleaseContext(context)) return 1;
        }
        printf("%s/%.10s/%u/%d\\n", name, version, device_count, owner == platforms[i]);
    }
}"""


def test_broken_drivers_before_good_ones(loader):
    scenario = """devices: 3
drivers:
  - {name: none, platforms: 0}
  - {name: failing, error: CL_OUT_OF_HOST_MEMORY}
  - {name: empty, devices: 0}
  - {name: old, version: 1.1, devices: [2]}
  - {name: twins, platforms: 2, icd: 2.0, devices: 2}
  - {name: good}
expect:
  loads: 6
  drivers: {failing: {loads: 1}, good: {unloads: 0}}
"""
    result = loader.run(loader.compile(LIST, flags=["-lOpenCL"]), scenario=scenario)
    assert result.status == 0, result.text
    assert result.out.splitlines() == [
        "empty/OpenCL 3.0/0/1",
        "old/OpenCL 1.1/1/1",
        "twins/OpenCL 3.0/2/1",
        "twins, platform 1/OpenCL 3.0/2/1",
        "good/OpenCL 3.0/3/1",
    ]


def test_ocl_icd_drops_a_driver_that_does_not_list_the_extension(shop):
    scenario = "drivers: [{name: quiet, extensions: []}, {name: good}]"
    use_loader(shop, "ocl-icd")
    result = shop.run(shop.compile(LIST, flags=["-lOpenCL"]), scenario=scenario)
    assert result.out == "good/OpenCL 3.0/1/1\n"


def test_a_second_generation_loader_dispatches_by_its_own_table(shop):
    program = use_loader(shop, "ocl-icd").opencl(
        "cl_mem buffer = BUFFER(8); say(((void **)buffer)[1] == ((void **)devices[0])[1]);"
        "say(!!((void **)buffer)[1]); clReleaseMemObject(buffer); say(clReleaseMemObject(buffer));"
    )
    result = shop.run(program, scenario="drivers: [{icd: 2.0}]")
    assert result.said == [1, 1, -38]
    assert result.report["calls"]["clIcdSetPlatformDispatchDataKHR"] == 1
    assert shop.run(program).said == [1, 0, -38]


CYCLES = """#include "opencl_prelude.h"
#include <malloc.h>
static long count(const char *command) {
    char line[99]; snprintf(line, sizeof line, command, getpid());
    FILE *out = popen(line, "r"); long number = -1;
    return fscanf(out, "%ld", &number) + pclose(out) == 1 ? number : -1;
}
/* Not through popen, which has a stack mapped for a moment after its child starts. */
static long count_maps(void) {
    FILE *maps = fopen("/proc/self/maps", "r"); long lines = 0;
    for (int c; (c = fgetc(maps)) != EOF;) lines += c == 10;
    return fclose(maps) ? -1 : lines;
}
int main(int argc, char **argv) {
    for (int i = 0; i <= 1010; i++) {
        void *library = dlopen(argv[1], RTLD_NOW);
        cl_int (*list)(cl_uint, void *, cl_uint *) = dlsym(library, argv[2]);
        cl_platform_id platform;
        if (list(1, &platform, NULL)) return 1;
        dlclose(library);
        if (i % 1000 == 10 || !i) {
            long descriptors = count("ls -l /proc/%d/fd 2>/dev/null | grep -c -- '-> /'");
            long threads = count("ls /proc/%d/task | wc -l"), maps = count_maps();
            if (i) { say(descriptors); say(threads); say(maps); say(mallinfo2().uordblks); }
        }
    }
}"""


@pytest.mark.parametrize("icd", ["1.0", "2.0"])
@pytest.mark.unsanitized
def test_1000_cycles_of_the_driver_leave_nothing_growing(shop, icd):
    command = [shop.compile(CYCLES), BUILD / ".libs/libdecoygpu-icd.so", "clIcdGetPlatformIDsKHR"]
    scenario = f"drivers: [{{icd: {icd}}}]\nexpect: {{loads: 1011, unloads: 1011}}"
    result = shop.run(
        command, scenario=scenario, env={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    )
    assert (result.status, result.said[:3]) == (0, result.said[4:7])
    # malloc may hand out a block with some slack, but one lost in each cycle would be 32,000 bytes.
    assert abs(result.said[7] - result.said[3]) < 256


@pytest.mark.parametrize("icd", ["1.0", "2.0"])
def test_what_1000_cycles_of_a_loader_lose_is_all_the_loaders(loader, icd):
    command = [loader.compile(CYCLES), "libOpenCL.so.1", "clGetPlatformIDs"]
    result = loader.run(command, "--host-leaks", scenario=f"drivers: [{{icd: {icd}}}]")
    assert (result.report["errors"], result.said[:2]) == ([], result.said[4:6])
    for leak in result.report["leaks"]:
        assert leak["stack"][0]["module"].startswith("libOpenCL")
    assert result.report["counts"]["host"]["live"] % 1011 == 0


LATE = """static cl_mem buffers[3];
static void early_handler() { clReleaseMemObject(buffers[0]); }
static void late_handler() { clReleaseMemObject(buffers[1]); }
static struct Global { Global() { atexit(early_handler); } ~Global() { drop(); }
    void drop() { clReleaseMemObject(buffers[2]); } } global;"""


@pytest.mark.parametrize(
    ("point", "late"),
    [
        ("never", []),
        ("unload", []),
        ("atexit", ["Global::drop()", "early_handler()"]),
        ("exit", ["late_handler()", "Global::drop()", "early_handler()"]),
    ],
)
def test_calls_during_exit_work_and_the_late_ones_are_named(loader, point, late):
    body = "for (auto &buffer : buffers) buffer = BUFFER(8); atexit(late_handler);"
    result = loader.run(loader.opencl(body, LATE, suffix=".cpp"), f"--teardown={point}")
    assert (result.status, result.leaked) == (23 if late else 0, {})
    assert [functions(misuse)[0] for misuse in result.report["misuse"]] == late


def test_a_call_after_the_driver_is_unloaded(shop):
    program = shop.compile(
        """#include "opencl_prelude.h"
        #include <CL/cl_icd.h>
        int main(int argc, char **argv) {
            void *driver = dlopen(argv[1], RTLD_NOW);
            cl_int (*list)(cl_uint, void *, cl_uint *) = dlsym(driver, "clIcdGetPlatformIDsKHR");
            cl_icd_dispatch **platform;
            list(1, &platform, NULL); dlclose(driver);
            return (*platform)->clGetDeviceIDs((void *)platform, CL_DEVICE_TYPE_ALL, 1, devices, 0);
        }"""
    )
    command = [program, BUILD / ".libs/libdecoygpu-icd.so"]
    assert shop.run(command).status == 0
    assert shop.run(command, "--teardown=unload").misused == [("late-call", "clGetDeviceIDs")]


def test_exact_call_counts(shop):
    program = shop.opencl("clFlush(queue); clFlush(queue);")
    assert shop.run(program, scenario="expect: {calls: {clFlush: 2, clFinish: 0}}").status == 0
    result = shop.run(program, scenario="expect: {calls: {clFlush: 1}, unloads: 1}")
    assert [unmet["expectation"] for unmet in result.report["unmet"]] == [
        "calls.clFlush",
        "unloads",
    ]


def test_the_example_layer(loader_with_layers):
    shop = loader_with_layers
    copy_example(shop, "layer")
    path = f"{DECOYGPU.parent}:{os.path.dirname(shutil.which('make'))}:{os.environ['PATH']}"
    result = shop.execute("make", "check", env={"PATH": path})
    assert result.status == 0, result.out + result.text
    (leak,) = shop.run("./program", env={"OPENCL_LAYERS": "./leaky.so"}).direct
    assert [frame["module"] for frame in leak["stack"]] == ["leaky.so", "program"]
    assert functions(leak) == ["launch", "main"]


def test_a_trace_is_the_same_each_time_and_shows_errors_and_dead_handles(shop):
    program = shop.opencl(
        """cl_kernel kernel = new_kernel(); cl_mem buffer = BUFFER(64); BUFFER(0);
        clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
        clReleaseMemObject(buffer); touch(buffer); clReleaseKernel(kernel);
        if (!fork()) { BUFFER(1); exit(0); } wait(NULL); abort();"""
    )
    shop.run(program, "--trace=first.txt")
    shop.run(program, "--trace=second.txt")
    trace = (shop.folder / "first.txt").read_text()
    assert trace == (shop.folder / "second.txt").read_text()
    assert "size=64, host_ptr=NULL) = cl.buffer#5\n" in trace
    assert "size=0, host_ptr=NULL) = CL_INVALID_BUFFER_SIZE\n" in trace
    assert "arg_index=0, arg_size=8, arg_value=cl.buffer#5) = success\n" in trace
    assert "buffer=cl.buffer#5, blocking_write=1" in trace
    assert "\n# ./program (occurrence 2)\nclCreateBuffer(" in trace


def test_every_call_of_the_drivers_tests_can_be_traced(shop):
    command, scenario = str(BUILD / "tests/check-icd"), (TESTS / "icd/icd.yaml").read_text()
    result = shop.run(command, "--trace=trace.txt", scenario=scenario)
    lines = (shop.folder / "trace.txt").read_text().splitlines()
    lines = [line for line in lines if not line.startswith("#")]
    assert (result.status, len(lines)) == (0, sum(result.report["calls"].values()))
