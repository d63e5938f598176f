"""Which frames a baseline's line holds."""

import pytest
from harness import TESTS

KNOWN = ("--baseline", "known")
DEEP = """
namespace thrust { template <int N> void make() { make<N - 1>(); }
                   template <> void make<0>() { BUFFER(8); } }
void old_table() { thrust::make<20>(); }
void new_frame() { thrust::make<20>(); }
"""


def deep(shop):
    return shop.opencl("argc > 1 ? new_frame() : old_table();", DEEP, suffix=".cpp")


def test_a_line_holds_the_users_frames_however_deep(shop):
    assert shop.run(deep(shop), *KNOWN, "--update-baseline").status == 0
    assert (shop.folder / "known").read_text().endswith(" <- old_table() <- main (1)\n")
    assert shop.run("./program", *KNOWN).status == 0
    assert shop.run(["./program", "new"], *KNOWN).status == 23


def test_a_released_line_without_them_still_matches_and_converts(shop):
    stored = (TESTS / "released/version-1/library-baseline.txt").read_text()
    shop.write("known", stored.replace("(1)", "(*)"))
    result = shop.run(deep(shop), *KNOWN)
    assert (result.status, result.report["stale_baseline"]) == (0, [])
    assert "--update-baseline converts it" in result.text
    shop.run("./program", *KNOWN, "--update-baseline")
    assert (shop.folder / "known").read_text().endswith(" <- old_table() <- main (*)\n")


@pytest.mark.unsanitized
def test_a_line_is_the_same_whichever_thread_leaks(shop):
    body = "#pragma omp parallel num_threads(2)\nif (omp_get_thread_num() == argc - 1) BUFFER(8);"
    program = shop.opencl(body, "#include <omp.h>", flags=("-g", "-fopenmp"))
    assert shop.run(program, *KNOWN, "--update-baseline").status == 0
    result = shop.run([program, "on the worker"], *KNOWN)
    assert (result.status, len(result.report["known"]) > 0) == (0, True)
