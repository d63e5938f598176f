"""Counts stay exact at size. How time grows with it is for bench/ to measure."""

import pytest

MILLION = 1_000_000
PEAK_MEMORY = """#include <sys/resource.h>
static long peak_kib(void) { struct rusage u; getrusage(RUSAGE_SELF, &u); return u.ru_maxrss; }
"""
# Each bit of `site` chooses between two lines.
BRANCHING = """static void leak(unsigned site, int depth, int count) {
    if (!depth) while (count--) BUFFER(16);
    else if (site & 1) leak(site >> 1, depth - 1, count);
    else
        leak(site >> 1, depth - 1, count);
}"""
APIS = {
    "cl.buffer": ("p = BUFFER(16)", "clReleaseMemObject((cl_mem)p)"),
    "cuda.memory": ("cudaMalloc(&p, 16)", "cudaFree(p)"),
}


@pytest.fixture(params=APIS)
def kind(request):
    return request.param


@pytest.fixture
def build(kind, shop, cuda):
    """For a program with `make` and `drop` of one kind of object."""
    make, drop = APIS[kind]
    common = f"""{PEAK_MEMORY}
        static void *make(void) {{ void *p; int error; {make}; return p; }}
        static void drop(void *p) {{ {drop}; }}\n"""
    builder = shop.opencl if kind == "cl.buffer" else cuda.c
    return lambda body, before="": builder(body, common + before)


def counted(result, kind, *fields):
    return [result.report["counts"][kind][field] for field in fields]


def test_a_million_live_objects(shop, build, kind):
    result = shop.run(
        build(f"""static void *all[{MILLION}];
        for (int i = 0; i < {MILLION}; i++) all[i] = make();
        for (long i = 1; i < {MILLION}; i++) drop(all[i * 7919 % {MILLION}]);""")
    )
    assert counted(result, kind, "peak_live", "peak_bytes") == [MILLION, 16 * MILLION]
    assert (result.leaked, result.misused) == ({kind: 1}, [])


@pytest.mark.unsanitized
def test_ten_million_pairs_need_no_more_memory_than_one_million(shop, build, kind):
    result = shop.run(
        build(f"""for (int i = 1; i <= {10 * MILLION}; i++) {{
            drop(make());
            if (i % {MILLION} == 0) say(peak_kib());
        }}""")
    )
    assert result.status == 0
    assert counted(result, kind, "created", "destroyed") == [10 * MILLION] * 2
    assert result.said[-1] - result.said[0] < 1024


def test_64_threads(shop, build, kind):
    result = shop.run(
        build(
            """pthread_t threads[64];
            for (int i = 0; i < 64; i++) pthread_create(&threads[i], NULL, work, NULL);
            for (int i = 0; i < 64; i++) pthread_join(threads[i], NULL);""",
            """static void *work(void *unused) {
                for (int i = 0; i < 5000; i++) { void *one = make(); if (i % 1000) drop(one); }
                return unused;
            }""",
        )
    )
    assert counted(result, kind, "created", "destroyed") == [64 * 5000, 64 * 4995]
    assert (result.leaked, len(result.direct), result.misused) == ({kind: 64 * 5}, 1, [])


def test_200_children(shop, build, kind):
    build("drop(make()); for (int i = atoi(argv[1]); i; i--) make();")
    result = shop.run(["sh", "-c", "for n in $(seq 200); do ./program $n & done; wait"])
    assert len(result.report["processes"]) == 200
    assert {leak["process"]: leak["count"] for leak in result.direct} == {
        f"./program {n}": n for n in range(1, 201)
    }


def test_a_million_leaks_from_a_thousand_sites(shop):
    result = shop.run(shop.opencl("for (int i = 0; i < 1000; i++) leak(i, 10, 1000);", BRANCHING))
    assert [(leak["count"], leak["bytes"]) for leak in result.direct] == [(1000, 16000)] * 1000
    assert "1000000 leaked objects" in result.last_line


def test_very_many_sites_stay_readable_and_the_largest_comes_first(shop):
    program = shop.opencl("for (int i = 0; i < 8000; i++) leak(i, 13, 1);\nBUFFER(MIB);", BRANCHING)
    result = shop.run(program, "--html", "page.html", "--junit", "junit.xml")
    assert (len(result.direct), result.direct[0]["bytes"]) == (8001, 1 << 20)
    assert len(result.text.splitlines()) < 500
    assert "7981 more" in result.text
    assert all((shop.folder / name).stat().st_size < 2 << 20 for name in ("page.html", "junit.xml"))


def test_very_many_suppressions(shop):
    lines = "".join(f"leak:absent{i}\n" for i in range(50_000)) + "leak:^main$\n"
    result = shop.run(shop.opencl("BUFFER(8);"), "--suppressions", shop.write("many", lines))
    assert (result.status, len(result.report["suppressions"])) == (0, 50_001)
    assert len(result.text.splitlines()) < 100
