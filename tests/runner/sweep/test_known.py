"""A sweep's lines in a baseline."""

import pytest
from harness import TESTS

KNOWN = ("--baseline", "known")
FLAGS = ("--calls", "clF*", *KNOWN)
LINE = "leak cl.buffer clCreateBuffer when clFinish fails: main; failed in main"


def build(shop, middle="", ending="clReleaseMemObject(a);"):
    body = (
        f"cl_mem a = BUFFER(8);\nif (clFinish(queue)) {{ stop(); return 1; }}\n{middle}\n{ending}"
    )
    return shop.opencl(body, "int wait_for_it(void) { return clFinish(queue); }")


def lines(shop):
    return (shop.folder / "known").read_text().splitlines()[1:]


@pytest.fixture
def program(shop):
    """It leaks when its one wait fails, and the baseline knows."""
    assert shop.sweep(build(shop), *FLAGS, "--update-baseline").status == 0
    assert lines(shop) == [f"{LINE} (1)"]
    return "./program"


@pytest.mark.fast
def test_a_line_never_excuses_a_run_without_that_fault(shop, program):
    build(shop, ending="")
    assert shop.sweep(program, *FLAGS).status == 23
    result = shop.run(program, *KNOWN)
    assert (result.status, result.report["stale_baseline"]) == (23, [])


@pytest.mark.parametrize("call", ["clFlush(queue)", "wait_for_it()", "clFinish(queue)"])
def test_a_line_excuses_no_other_failed_call(shop, program, call):
    build(shop, f"{call};")
    assert shop.sweep(program, *FLAGS).status == 0
    build(shop, f"if ({call}) {{ stop(); return 1; }}")
    result = shop.sweep(program, *FLAGS)
    assert result.status == 23
    assert ("the baseline allows only 1" in result.text) == (call == "clFinish(queue)")
    assert shop.sweep(program, *FLAGS, "--update-baseline").status == 0
    assert shop.sweep(program, *FLAGS).status == 0


def test_a_line_of_the_clean_run_excuses_nothing_on_an_error_path(shop):
    program = build(shop, ending="clReleaseMemObject(a);\nBUFFER(1);")
    assert shop.run(program, *KNOWN, "--update-baseline").status == 0
    assert len(shop.sweep(program, *FLAGS).report["findings"]) == 1


def test_an_update_keeps_the_lines_that_it_cannot_judge(shop, program):
    known = shop.folder / "known"
    known.write_text(known.read_text().replace("(1)", "(*)"))
    assert shop.run(program, *KNOWN, "--update-baseline").status == 0
    assert shop.sweep(program, "--calls=alloc", *KNOWN).report["stale_baseline"] == []
    shop.sweep(program, "--calls=alloc", *KNOWN, "--update-baseline")
    shop.sweep(program, *FLAGS, "--update-baseline")
    assert lines(shop) == [f"{LINE} (*)"]


def test_a_released_baseline_still_excuses_and_converts(shop):
    shop.write("known", (TESTS / "released/version-1/sweep-baseline.txt").read_text())
    result = shop.sweep(build(shop), *FLAGS)
    assert (result.status, result.report["stale_baseline"]) == (0, [])
    assert "--update-baseline converts it" in result.text
    shop.sweep("./program", *FLAGS, "--update-baseline")
    assert lines(shop) == [f"{LINE} (1)"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [("when clFinnish fails", 'did you mean "clFinish"'), ("when clFinish", 'expected "fails:"')],
)
@pytest.mark.fast
def test_a_bad_line_is_named(shop, words, cause):
    shop.write("known", f"leak cl.buffer clCreateBuffer {words}: main (1)")
    result = shop.sweep("true", *KNOWN)
    assert (result.status, cause in result.text) == (125, True)
