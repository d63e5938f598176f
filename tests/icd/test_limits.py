"""Memory and object limits, and a real card's answers."""

import pytest
from harness import MIB, SOURCE, TESTS, functions

FILL = """
cl_mem b[3];
for (int i = 0; i < 3; i++) { b[i] = BUFFER(MIB); say(error); if (b[i]) say(touch(b[i])); }
for (int i = 0; i < 3; i++) if (b[i]) clReleaseMemObject(b[i]);
b[0] = BUFFER(2 * MIB); say(touch(b[0])); clReleaseMemObject(b[0]);
"""


@pytest.mark.parametrize(
    ("allocation", "said", "call"),
    [
        ("eager", [0, 0, 0, 0, -4, 0], "clCreateBuffer"),
        ("lazy", [0, 0, 0, 0, 0, -4, 0], "clEnqueueWriteBuffer"),
    ],
)
@pytest.mark.fast
def test_memory_fills_to_the_byte(shop, allocation, said, call):
    result = shop.run(shop.opencl(FILL), "--device-memory", "2MiB", "--allocation", allocation)
    assert (result.status, result.said) == (0, said)
    (refusal,) = result.report["out_of_memory"]
    assert (refusal["call"], refusal["ordinal"], refusal["used"]) == (call, 3, 2 * MIB)
    assert [(entry["count"], entry["bytes"]) for entry in refusal["holders"]] == [(2, 2 * MIB)]
    assert result.report["devices"][0]["peak_used"] == 2 * MIB


@pytest.mark.parametrize(
    ("device", "error", "cause"),
    [
        ("{memory: 1 MiB, reserved: 1}", -4, "memory"),
        ("{max_alloc: 1048575}", -61, "max_alloc"),
        ("{limits: {cl.buffer: 0}}", -5, "objects"),
    ],
)
def test_each_limit_has_its_error(shop, device, error, cause):
    result = shop.run(shop.opencl("BUFFER(MIB); say(error);"), scenario=f"devices: [{device}]")
    assert (result.status, result.said) == (0, [error])
    assert result.report["out_of_memory"][0]["cause"] == cause
    assert result.report["counts"]["cl.buffer"]["created"] == 0


def test_an_event_limit_fails_the_enqueue_until_one_is_released(shop):
    program = shop.opencl("""cl_event e[3];
        for (int i = 0; i < 3; i++) say(clEnqueueMarker(queue, &e[i]));
        clReleaseEvent(e[0]); say(clEnqueueMarker(queue, &e[0]));
        clReleaseEvent(e[0]); clReleaseEvent(e[1]);""")
    result = shop.run(program, scenario="devices: [{limits: {cl.event: 2}}]")
    assert (result.status, result.said) == (0, [0, 0, -5, 0])


def test_each_device_has_its_own_memory(shop):
    program = shop.opencl("""
        cl_command_queue other = clCreateCommandQueue(context, devices[1], 0, &error);
        cl_mem a = BUFFER(MIB), b = BUFFER(MIB);
        say(touch(a)); say(touch(b)); say(touch_on(other, b)); say(touch_on(other, a));
        clReleaseMemObject(a); clReleaseMemObject(b); clReleaseCommandQueue(other);""")
    result = shop.run(program, "--devices=2", "--device-memory=1M", "--allocation=lazy")
    assert result.said == [0, -4, 0, -4]
    assert [entry["device"] for entry in result.report["out_of_memory"]] == [0, 1]


def test_skipped_kernels_are_counted_and_not_run(shop):
    program = shop.opencl("""cl_kernel k = new_kernel(); cl_mem b = BUFFER(4); int value = -1;
        clSetKernelArg(k, 0, sizeof b, &b); clEnqueueTask(queue, k, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, b, 1, 0, 4, &value, 0, NULL, NULL); say(value);
        clReleaseKernel(k); clReleaseMemObject(b);""")
    assert shop.run(program).said == [7]
    result = shop.run(program, "--kernels", "skip")
    assert (result.said, result.report["kernels_skipped"]) == ([0], 1)
    assert "1 kernel skipped" in result.last_line


def test_the_volume_viewer_report_names_the_write_and_the_images(shop):
    result = shop.run([SOURCE / "scenarios/run-case", "volume-viewer"], "--profile", "gt640")
    (refusal,) = result.report["out_of_memory"]
    (holder,) = refusal["holders"]
    assert (result.status, refusal["call"], refusal["ordinal"]) == (1, "clEnqueueWriteImage", 5)
    assert (holder["call"], holder["count"], holder["bytes"]) == ("clCreateImage3D", 4, 1820 * MIB)
    assert functions(holder) == ["load_volume", "main"]
    assert f"volume-viewer.c:{holder['stack'][0]['line']}" in result.text


@pytest.mark.unsanitized
def test_the_h100_answers_as_the_real_card_in_little_ram(shop):
    fidelity = TESTS / "fidelity"
    program = shop.compile((fidelity / "opencl.c").read_text(), flags=["-I", fidelity, "-lOpenCL"])
    measure = shop.compile(
        """#include "prelude.h"
        #include <sys/resource.h>
        int main(int argc, char **argv) {
            struct rusage usage;
            if (!fork()) execv(argv[1], argv + 1);
            wait4(-1, NULL, 0, &usage);
            say(usage.ru_maxrss);
        }""",
        name="measure",
    )
    *answers, peak_kib = shop.run([measure, program], "--profile", "h100").out.splitlines()
    assert answers == (fidelity / "opencl.h100.txt").read_text().splitlines()
    # Most of it is pocl's compiler, whose size depends on the release.
    one_kernel = shop.opencl("clReleaseKernel(new_kernel());")
    compiler_kib = shop.run([measure, one_kernel], env={"POCL_KERNEL_CACHE": "0"}).out
    assert (int(peak_kib) - int(compiler_kib)) * 1024 < 100e6
    if not shop.environment.get("DECOYGPU_POCL"):
        assert int(peak_kib) * 1024 < 300e6


@pytest.mark.fast
def test_listing_devices_does_not_load_pocl(shop):
    program = shop.opencl("""char name[99]; cl_ulong size;
        clGetDeviceInfo(devices[0], CL_DEVICE_NAME, sizeof name, name, NULL);
        clGetDeviceInfo(devices[0], CL_DEVICE_GLOBAL_MEM_SIZE, sizeof size, &size, NULL);
        say(size); say(!dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD));""")
    assert shop.run(program).said == [4096 * MIB, 1]
