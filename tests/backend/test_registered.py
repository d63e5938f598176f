"""The driver with no runner, registered beside pocl."""

import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, POCL

NOGROUP = 65534
LIST_POCLS = 'touch(BUFFER(8)); system("grep -o /.*libpocl.so.* /proc/$PPID/maps");'


@pytest.fixture
def alone(shop):
    vendors = shop.folder / "vendors"
    vendors.mkdir()
    shutil.copy(BUILD / "vendors/decoygpu.icd", vendors)
    shop.write("vendors/pocl.icd", f"{POCL}\n")
    shop.environment["OCL_ICD_VENDORS"] = str(vendors)
    return shop


@pytest.mark.fast
def test_findings_turn_zero_into_23(alone):
    result = alone.execute(alone.opencl('touch(BUFFER(8)); // made\nprintf("buffered");'))
    assert (result.status, result.out) == (23, "buffered")
    assert f"program.c:{alone.line('// made')}" in result.text
    assert result.last_line == "decoygpu: FAIL: 1 leaked object"
    assert not list(alone.temporary.iterdir())


def test_a_clean_program_passes_and_a_failing_one_keeps_its_status(alone):
    result = alone.execute(alone.opencl("cl_kernel k = new_kernel(); clReleaseKernel(k);"))
    assert (result.status, result.last_line[:14]) == (0, "decoygpu: PASS")
    assert alone.execute(alone.opencl("BUFFER(8); return 7;")).status == 7


@pytest.mark.fast
def test_a_second_pocl_is_refused(alone):
    program = alone.opencl(LIST_POCLS)
    copy = shutil.copy(alone.execute(program).out.splitlines()[0], alone.folder)
    result = alone.execute(program, env={"DECOYGPU_POCL": copy})
    assert result.status == 125
    assert "another pocl is loaded" in result.text


def test_a_pocl_that_is_loaded_already_is_the_one_that_is_used(alone):
    program = alone.opencl(LIST_POCLS)
    original = Path(alone.execute(program).out.splitlines()[0])
    copy = shutil.copy(original, alone.folder)
    (alone.folder / "pocl").symlink_to(original.parent / "pocl")
    alone.write("vendors/pocl.icd", f"{copy}\n")
    settings = {"DECOYGPU_POCL": "", "LD_LIBRARY_PATH": str(original.parent)}
    assert set(alone.execute(program, env=settings).out.splitlines()) == {copy}


def test_the_variables_set_the_scenario_and_options(alone):
    program = alone.opencl('BUFFER(8); BUFFER(2 * MIB); say(error); if (chdir("/")) return 1;')
    result = alone.execute(
        program,
        env={
            "DECOYGPU_SCENARIO": alone.write("s.yaml", "expect: {leaks: {cl.buffer: 1}}"),
            "DECOYGPU_OPTIONS": "--device-memory '2 MiB' --json report.json",
        },
    )
    assert (result.status, result.said, result.report["verdict"]) == (0, [-4], "pass")


def test_a_bad_scenario_is_no_pass(alone):
    program = alone.compile(
        '#include "opencl_prelude.h"\nint main() { clGetPlatformIDs(0, NULL, &device_count); }',
        flags=["-lOpenCL"],
    )
    result = alone.execute(program, env={"DECOYGPU_SCENARIO": alone.write("s.yaml", "expct: 1")})
    assert result.status == 125
    assert "s.yaml:1:1: " in result.text


def test_a_program_that_chooses_pocl_is_left_alone_but_warned_of_a_scenario(alone):
    program = alone.compile(
        """#include "opencl_prelude.h"
        int main() {
            cl_platform_id platforms[8]; cl_uint count;
            clGetPlatformIDs(8, platforms, &count); say(count);
            for (cl_uint i = 0; i < count; i++)
                if (!clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, devices, NULL))
                    say(!!clCreateContext(NULL, 1, devices, NULL, NULL, NULL));
        }""",
        flags=["-lOpenCL"],
    )
    result = alone.execute(program)
    assert (result.status, result.said, result.text) == (0, [2, 1], "")
    result = alone.execute(program, env={"DECOYGPU_SCENARIO": alone.write("s.yaml", "devices: 2")})
    assert result.status == 0
    assert "never used a decoygpu device" in result.text


@pytest.mark.fast
def test_the_verdict_comes_after_every_destructor(alone):
    program = alone.opencl(
        "holder.buffer = BUFFER(8);",
        "struct Holder { cl_mem buffer; ~Holder() { clReleaseMemObject(buffer); } } holder;",
        suffix=".cpp",
    )
    assert alone.execute(program).status == 0


@pytest.mark.unsanitized
@pytest.mark.skipif(os.geteuid(), reason="only root can start a program with another group")
def test_a_privileged_program_ignores_our_variables(alone):
    program = alone.opencl(
        "say(getauxval(AT_SECURE)); cl_mem b = BUFFER(2 * MIB); say(touch(b));",
        "#include <sys/auxv.h>",
    )
    variables = {
        "DECOYGPU_SCENARIO": alone.write("s.yaml", "devices: [{memory: 1MiB}]"),
        "DECOYGPU_OPTIONS": "--json written.json",
        "DECOYGPU_POCL": "/missing.so",
        "DECOYGPU_RUN": "/missing",
    }
    result = alone.execute(program, env=variables, preexec_fn=lambda: os.setegid(NOGROUP))
    assert (result.said, result.status) == ([1, 0], 23), result.text
    assert not (alone.folder / "written.json").exists()
