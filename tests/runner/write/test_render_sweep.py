"""A sweep's text, and that of `--list`."""

import pytest

SCREEN = 50


@pytest.mark.fast
def test_a_list_has_the_points_of_a_sweep_but_runs_none(shop):
    body = 'puts("ran");\nfor (int i = 0; i < 9; i++) if (clFinish(queue)) creat("failed", 0600);'
    program = shop.opencl(body, "#include <fcntl.h>")
    result = shop.sweep(program, "--list")
    assert (result.status, result.out, result.report["runs"]) == (0, "ran\n", [])
    assert not (shop.folder / "failed").exists()
    assert f"     3  clFinish in main (program.c:{shop.line('clFinish')})\n" in result.text
    rules = [point["rule"] for point in result.report["listed"]]
    assert f"{len(rules)} points listed and none swept; a sweep would take about " in result.text
    assert rules == [run["rule"] for run in shop.sweep(program).report["runs"]]


def test_a_list_of_hundreds_fits_a_screen(shop):
    result = shop.sweep(shop.opencl("clFinish(queue);\n" * 300), "--list")
    assert len(result.report["listed"]) > 300
    assert len(result.text.splitlines()) <= SCREEN
    assert "   300  clFinish in main (program.c:5) and at 299 more lines" in result.text


def test_many_findings_fit_a_screen(shop):
    body = "BUFFER(1);\n" * 30 + "if (clFinish(queue)) BUFFER(1);\n" * 25
    result = shop.sweep([shop.opencl(body), "x" * 100], "--calls=sync", "--html=page.html")
    assert len(result.text.splitlines()) <= SCREEN
    assert (result.text.count("  replay: "), result.text.count("x" * 100) < 5) == (10, True)
    assert "  replay: as above, with --fail clFinish:10\n" in result.text
    assert "... and 15 more; " in result.text
    assert (shop.folder / "page.html").read_text().count("replay: ") == 25


@pytest.mark.parametrize("leak", ["", "BUFFER(1);"])
def test_a_warning_of_the_clean_run_is_shown_once(shop, leak):
    flags = ("--calls=clCreateContext", "--iteration=clFlush", "--html=page.html")
    result = shop.sweep(shop.opencl(leak), *flags)
    (warning,) = result.report["warnings"]
    assert result.text.count(warning) == 1
    assert (shop.folder / "page.html").read_text().count(warning) == 1


def test_only_the_clean_run_must_do_work(cuda):
    program = cuda.c(
        "int n; if (!cudaGetDeviceCount(&n) && argc > 1 && !cudaMalloc(&p, 1)) cudaFree(p);"
    )
    assert cuda.sweep([program, "work"], "--require-work").status == 0
    result = cuda.sweep(program, "--require-work")
    assert (result.status, "nothing was checked" in result.last_line) == (23, True)
