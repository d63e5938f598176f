"""Whose findings a suppression takes."""

import pytest
from harness import BUILD, SOURCE

VENDOR = """
cl_mem vendor_make(void) { return BUFFER(8); }
void vendor_keep(cl_mem buffer) { clRetainMemObject(buffer); }
void vendor_drop(cl_mem buffer) { clReleaseMemObject(buffer); }"""
WITH_API = ["-g", "-I", SOURCE / "include", "-L", BUILD / ".libs", "-ldecoygpu"]


def run(shop, command, *suppressions):
    return shop.run(command, "--suppressions", shop.write("s.txt", "\n".join(suppressions)))


def taken(result):
    return {entry["suppression"]: entry["count"] for entry in result.report["suppressions"]}


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("cl_mem b = BUFFER(8); vendor_keep(b); clReleaseMemObject(b);", 0),
        ("cl_mem b = BUFFER(8); vendor_keep(b);", 23),
        ("cl_mem b = BUFFER(8); vendor_keep(b); vendor_drop(b);", 23),
        ("cl_mem b = vendor_make(); clRetainMemObject(b); clReleaseMemObject(b);", 0),
        ("cl_mem b = vendor_make(); clRetainMemObject(b);", 23),
        ("cl_mem b = vendor_make(); clRetainMemObject(b); vendor_drop(b);", 23),
    ],
)
def test_a_leak_is_suppressed_if_only_suppressed_code_holds_it(shop, body, status):
    assert run(shop, shop.opencl(body, VENDOR), "leak:vendor_").status == status


def test_objects_of_one_site_are_judged_one_by_one(shop):
    body = """for (int i = 0; i < 5; i++) {
        cl_mem b = BUFFER(8);
        if (i < 2) { vendor_keep(b); clReleaseMemObject(b); }
    }"""
    result = run(shop, shop.opencl(body, VENDOR), "leak:vendor_keep")
    assert (result.leaked, taken(result)) == ({"cl.buffer": 3}, {"leak:vendor_keep": 2})


def test_the_creating_calls_name_takes_the_object_whoever_holds_it(shop):
    assert (
        run(shop, shop.opencl("clRetainMemObject(BUFFER(8));"), "leak:^clCreateBuffer").status == 0
    )


def test_a_suppression_can_name_who_swept(cuda):
    body = "void *p; cudaMalloc(&p, 8); start_over(); cudaMalloc(&p, 16); cudaDeviceReset();"
    result = run(
        cuda, cuda.c(body, "void start_over(void) { cudaDeviceReset(); }"), "leak:start_over"
    )
    assert ([leak["bytes"] for leak in result.direct], taken(result)) == (
        [16],
        {"leak:start_over": 1},
    )


@pytest.mark.parametrize("command", ["./program own; ./program", "./program; OWN=1 ./program"])
def test_a_programs_own_suppression_holds_for_its_process_alone(shop, command):
    body = """if (argc > 1 || getenv("OWN")) decoygpu_suppress("leak:vendor_make");
        vendor_make();"""
    shop.opencl(body, f"#include <decoygpu.h>\n{VENDOR}", flags=WITH_API)
    result = shop.run(["sh", "-c", command])
    assert (result.leaked, taken(result)) == ({"cl.buffer": 1}, {"leak:vendor_make": 1})
    assert [each.get("suppressions") for each in result.report["processes"]].count(None) == 1
    assert run(shop, ["sh", "-c", command], "leak:vendor_make").status == 0


def test_the_first_that_matches_is_found_among_ten_thousand(shop):
    patterns = ["^f1_$", "f2*_x", "3_", "^f4_long_name$", "f5_long*name", "long_name"]
    names = ["f1_", "f2_x", "f3_long_name", "f4_long_name", "f5_long_name", "f6_long_name", "f7"]
    before = "\n".join(f"void {name}(void) {{ BUFFER(8); }}" for name in names)
    program = shop.opencl("".join(f"{name}();" for name in names), before)
    others = (f"leak:f{n}_long_name_too" for n in range(10_000))
    result = run(shop, program, *others, *(f"leak:{pattern}" for pattern in patterns))
    assert result.leaked == {"cl.buffer": 1}
    assert [text for text, count in taken(result).items() if count == 1] == [
        f"leak:{pattern}" for pattern in patterns
    ]
