"""Expectations, suppressions and baselines."""

import pytest

TWO_SITES = "void pool(void) { BUFFER(8); }\nvoid cache(void) { BUFFER(16); }"
BODY = "pool(); cache(); for (int i = 1; i < argc; i++) cache();"


@pytest.mark.parametrize(
    ("expect", "unmet"),
    [
        ("leaks: {cl.buffer: 2}", []),
        ("leaks: ignore", []),
        ("leaks: {cl.buffer: 1}", ["leaks.cl.buffer"]),
        ("leaks: {cl.buffer: 3}", ["leaks.cl.buffer"]),
        ("leaks: {cl.image: 2}", ["leaks.cl.buffer", "leaks.cl.image"]),
        ("leaks: ignore, misuse: {double-release: 1}", ["misuse.double-release"]),
        ("leaks: ignore, exit: nonzero", ["exit"]),
        ('leaks: ignore, counts: {cl.buffer: {created: 2, peak_bytes: "<= 24"}}', []),
        (
            'leaks: ignore, counts: {cl.buffer: {peak_bytes: "< 24"}}',
            ["counts.cl.buffer.peak_bytes"],
        ),
        ("leaks: ignore, devices: {0: {cl.queue: {created: 2}}}", ["devices.0.cl.queue.created"]),
    ],
)
def test_expectations_are_exact(shop, expect, unmet):
    result = shop.run(shop.opencl(BODY, TWO_SITES), scenario=f"expect: {{{expect}}}")
    assert [entry["expectation"] for entry in result.report["unmet"]] == unmet
    assert result.status == (23 if unmet else 0)


@pytest.mark.parametrize(
    ("ending", "expected", "status"),
    [
        ("exit(3)", "3", 0),
        ("exit(3)", "4", 3),
        ("exit(3)", "nonzero", 0),
        ("abort()", "nonzero", 134),
        ("abort()", "SIGABRT", 0),
        ("abort()", "any", 0),
    ],
)
def test_expected_exits(shop, ending, expected, status):
    program = shop.opencl(f"stop(); {ending};")
    assert shop.run(program, scenario=f"expect: {{exit: {expected}}}").status == status


@pytest.mark.fast
def test_suppressions_say_which_were_used(shop):
    program = shop.opencl(BODY, TWO_SITES)
    file = shop.write("known.supp", "# ours\r\nleak:^poo\r\nleak:unused\r\nmisuse:cache\r\n")
    result = shop.run(program, "--suppressions", file)
    assert (result.status, [leak["bytes"] for leak in result.direct]) == (23, [16])
    assert [entry["count"] for entry in result.report["suppressions"]] == [1, 0, 0]
    assert "SUPPRESSED  1 by leak:^poo" in result.text
    result = shop.run(program, "--suppressions", file, scenario="suppress: [leak:cache]")
    assert (result.status, result.report["leaks"]) == (0, [])
    assert [leak["kind"] for leak in result.report["suppressed"]][-1] == "cl.context"


def test_suppressing_what_a_leak_holds_does_not_hide_the_leak(shop):
    result = shop.run(shop.opencl(BODY, TWO_SITES), scenario="suppress: [leak:^start$]")
    assert (result.status, result.leaked) == (23, {"cl.buffer": 2})


@pytest.mark.fast
def test_a_baseline_stops_only_what_is_new(shop):
    known = "\n".join(f"void site{n}(void) {{ BUFFER(8); }}" for n in range(41))
    forty = "".join(f"site{n}();" for n in range(40))
    use = ("--baseline", "leaks.txt")
    assert shop.run(shop.opencl(forty, known), *use).status == 125
    assert shop.run("./program", *use, "--update-baseline").status == 0
    lines = (shop.folder / "leaks.txt").read_text().splitlines()[1:]
    assert (len(lines), lines) == (40, sorted(lines))
    assert lines[0] == "leak cl.buffer clCreateBuffer: site0 <- main (1)"

    moved = shop.opencl(forty.replace("site7();", ""), "\n\n\n" + known)
    result = shop.run(moved, *use)
    assert result.status == 0
    assert result.report["stale_baseline"] == ["leak cl.buffer clCreateBuffer: site7 <- main"]

    result = shop.run(shop.opencl(forty + "site40();", known), *use)
    assert (result.status, result.direct[0]["stack"][0]["function"]) == (23, "site40")
    assert result.leaked == {"cl.buffer": 1}


def test_a_baseline_counts_unless_told_not_to(shop):
    program = shop.opencl(BODY, TWO_SITES)
    use = ("--baseline", "leaks.txt")
    shop.run(program, *use, "--update-baseline")
    result = shop.run([program, "more"], *use)
    assert result.status == 23
    assert "the baseline allows only 1" in result.text
    shop.write(
        "leaks.txt",
        "\ufeffLEAK  cl.buffer clcreatebuffer:  cache <- main (*)\r\n"
        "leak cl.buffer clCreateBuffer: pool <- main\r\n",
    )
    assert shop.run([program, "more"], *use).status == 0


def test_a_crash_does_not_empty_the_baseline(shop):
    line = "leak cl.buffer clCreateBuffer: pool <- main (1)\n"
    shop.write("leaks.txt", line)
    result = shop.run(shop.opencl("abort();"), "--baseline", "leaks.txt", "--update-baseline")
    assert (result.status, (shop.folder / "leaks.txt").read_text()) == (134, line)
