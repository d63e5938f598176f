"""<decoygpu/check.h>, <decoygpu/gtest.h> and their examples, against an installed copy."""

import re

import pytest
from harness import copy_example, need

# Each holds as it is, and fails once `bad` is 1.
CHECK_ASSERTIONS = [
    "ck_assert_no_gpu_leaks(if (bad) held = BUFFER(8))",
    "decoygpu_mark_t m = decoygpu_mark(); if (bad) held = BUFFER(8); "
    "ck_assert_no_gpu_leaks_since(m)",
    'ck_assert_gpu_live("cl.sampler", bad)',
    'ck_assert_gpu_live(bad ? "cl.nothing" : "cl.sampler", 0)',
    'ck_assert_gpu_live_bytes("cl.image", bad)',
    'clReleaseMemObject(BUFFER(MIB + bad)); ck_assert_gpu_peak_bytes_le("cl.buffer", MIB)',
    'ck_assert_gpu_calls("clFinish", bad)',
    'ck_gpu_inject(bad ? "clNothing" : "clFlush"); clFlush(queue)',
    'ck_gpu_inject("clFlush"); if (!bad) clFlush(queue); ck_assert_gpu_fault_fired("clFlush")',
]

GTEST_ASSERTIONS = [
    "EXPECT_NO_GPU_LEAKS(if (bad) held = BUFFER(8))",
    "ASSERT_NO_GPU_LEAKS(if (bad) held = BUFFER(8))",
    "auto m = decoygpu_mark(); if (bad) held = BUFFER(8); EXPECT_NO_GPU_LEAKS_SINCE(m)",
    "auto m = decoygpu_mark(); if (bad) held = BUFFER(8); ASSERT_NO_GPU_LEAKS_SINCE(m)",
    'EXPECT_GPU_LIVE("cl.sampler", bad)',
    'EXPECT_GPU_LIVE(bad ? "cl.nothing" : "cl.sampler", 0)',
    'EXPECT_GPU_LIVE_BYTES("cl.image", bad)',
    'clReleaseMemObject(BUFFER(MIB + bad)); EXPECT_GPU_PEAK_BYTES_LE("cl.buffer", MIB)',
    'EXPECT_GPU_CALLS("clFinish", bad)',
    'ASSERT_GPU_INJECT(bad ? "clNothing" : "clFlush"); clFlush(queue)',
    'ASSERT_GPU_INJECT("clFlush"); if (!bad) clFlush(queue); EXPECT_GPU_FAULT_FIRED(nullptr)',
]


def check_program(shop, bodies, loops=1):
    tests = "".join(f"START_TEST(t{i}) {{ {body}; }} END_TEST\n" for i, body in enumerate(bodies))
    added = "".join(f"tcase_add_loop_test(all, t{i}, 0, {loops});" for i in range(len(bodies)))
    return shop.compile(
        f"""#include "opencl_prelude.h"
#include <decoygpu/check.h>
int bad; cl_mem held;
void setup(void) {{ if (held) clReleaseMemObject(held); held = NULL; start(); }}
{tests}
int main(int argc, char **argv) {{
    Suite *suite = suite_create("s"); TCase *all = tcase_create("c");
    bad = argc > 1;
    tcase_add_decoygpu_fixture(all);
    tcase_add_checked_fixture(all, setup, stop);
    {added}
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    return srunner_ntests_failed(runner) > 0;
}}""",
        flags=["-g", "-Wall", "-Wno-unused", "-Werror", *shop.flags_of("decoygpu check OpenCL")],
    )


def check_failures(result):
    """The line, the test and the pass of its loop."""
    found = re.findall(r"^program\.c:(\d+):[FES]:c:(\w+):(\d+):", result.out, re.M)
    return [(int(line), name, int(turn)) for line, name, turn in found]


@pytest.mark.parametrize("fork", ["yes", "no"])
def test_each_check_assertion_can_pass_and_fail_on_its_own_line(installed, fork):
    program = check_program(installed, CHECK_ASSERTIONS)
    good = installed.execute(program, env={"CK_FORK": fork})
    assert (good.status, good.text) == (0, ""), good.out
    failures = check_failures(installed.execute(program, "bad", env={"CK_FORK": fork}))
    assert failures == [
        (installed.line(f"START_TEST(t{i})"), f"t{i}", 0) for i in range(len(CHECK_ASSERTIONS))
    ]


@pytest.mark.parametrize("fork", ["yes", "no"])
def test_the_check_fixture_blames_the_500th_of_1000_alone(installed, fork):
    program = check_program(
        installed, ["cl_mem made = BUFFER(8); if (_i != 499) clReleaseMemObject(made)"], 1000
    )
    result = installed.execute(program, env={"CK_FORK": fork})
    assert check_failures(result) == [(installed.line("decoygpu_fixture"), "t0", 499)]
    assert "Checks: 1000, Failures: 1, Errors: 0" in result.out
    assert f"t0_fn  program.c:{installed.line('499')}" in re.sub(" {2,}", "  ", result.out)


@pytest.mark.parametrize("fork", ["yes", "no"])
def test_the_check_fixture_undoes_faults_even_after_a_failure(installed, fork):
    bodies = [
        'decoygpu_inject("alloc"); decoygpu_set_memory_limit(0, 1); ck_abort()',
        "ck_assert_int_eq(clReleaseMemObject(BUFFER(8)), 0)",
        'decoygpu_inject("clFinish")',
        "for (int i = 0; i < 40; i++) { " + "BUFFER(8);\n" * 40 + "}",
    ]
    result = installed.execute(check_program(installed, bodies), env={"CK_FORK": fork})
    assert [name for _, name, _ in check_failures(result)] == ["t0", "t2", "t3"]
    assert "the fault clFinish never fired" in result.out


@pytest.fixture
def gtest(installed):
    if installed.execute("pkg-config", "gtest_main").status:
        pytest.skip("needs libgtest-dev")
    return installed


def test_googletest(gtest):
    tests = "".join(
        f"TEST_F(Macro, t{i}) {{ {body}; }}\n" for i, body in enumerate(GTEST_ASSERTIONS)
    )
    program = gtest.compile(
        f"""#include "opencl_prelude.h"
#include <decoygpu/gtest.h>
DECOYGPU_CHECK_EVERY_TEST();
static const int bad = getenv("BAD") != nullptr;
struct Macro : testing::Test {{
    cl_mem held = nullptr;
    Macro() {{ start(); }}
    ~Macro() {{ if (held) clReleaseMemObject(held); stop(); }}
}};
{tests}
struct Many : testing::TestWithParam<int> {{
    static void SetUpTestSuite() {{ start(); }}
    static void TearDownTestSuite() {{ stop(); }}
}};
TEST_P(Many, Leak) {{ cl_mem made = BUFFER(8); if (GetParam() != 499) clReleaseMemObject(made); }}
INSTANTIATE_TEST_SUITE_P(All, Many, testing::Range(0, 1000));
TEST(Fault, Idle) {{ decoygpu_inject("clFinish"); }}
TEST(Fault, Gone) {{ start(); EXPECT_EQ(clFinish(queue), 0); stop(); }}
""",
        suffix=".cpp",
        flags=[
            "-g",
            "-Wall",
            "-Wno-unused",
            "-Werror",
            *gtest.flags_of("decoygpu gtest_main OpenCL"),
        ],
    )

    def failing_lines(which, **options):
        result = gtest.execute(program, f"--gtest_filter={which}", **options)
        return result, [int(n) for n in re.findall(r"^program.cpp:(\d+): Fail", result.out, re.M)]

    good, lines = failing_lines("Macro.*")
    assert (good.status, good.text, lines) == (0, "", [])
    _, lines = failing_lines("Macro.*", env={"BAD": "1"})
    assert lines == [gtest.line(f"(Macro, t{i})") for i in range(len(GTEST_ASSERTIONS))]

    many, lines = failing_lines("All/*")
    assert len(lines) == 1
    assert "[  PASSED  ] 999 tests" in many.out
    assert "in scope All/Many.Leak/499" in many.out
    assert f"program.cpp:{gtest.line('499')}" in many.out
    assert failing_lines("Fault.*")[1] == [gtest.line("Idle")]


def plant_leak(path):
    path.write_text(re.sub(r".*without this line.*", ";", path.read_text()))


def test_the_check_example(installed):
    copy_example(installed, "check")
    assert installed.execute("make", "check").status == 0
    plant_leak(installed.folder / "image.c")
    result = installed.execute("make", "-B", "check")
    assert result.status != 0
    assert "Failures: 2" in result.out


@pytest.mark.unsanitized
def test_the_googletest_example(gtest, prefix):
    need("cmake")
    copy_example(gtest, "gtest")
    assert gtest.execute("cmake", "-S.", "-Bb", f"-DCMAKE_PREFIX_PATH={prefix}").status == 0

    def failures():
        assert gtest.execute("cmake", "--build", "b").status == 0
        out = gtest.execute("ctest", "--test-dir", "b", "--output-on-failure").out
        assert "out of 3" in out
        return re.findall(r"\d - (\S+) \(Failed\)", out), out

    assert failures()[0] == []
    plant_leak(gtest.folder / "staging.hpp")
    failed, out = failures()
    assert failed == ["StagingTest.KeepsOneBuffer", "on_a_gt640"]
    assert "UNMET  growth.cl.buffer" in out
