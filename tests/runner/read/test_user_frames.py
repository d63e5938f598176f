"""Which frames are the user's, and that a report shows them however deep they lie."""

import re

import pytest
from harness import functions

LIBRARY = """#include <CL/cl.h>
void descend(cl_context context, int depth) {
    if (depth) descend(context, depth - 1);
    else if (context) clCreateBuffer(context, 0, 8, NULL, NULL);
    else *(volatile int *)context = 0;
}
"""
DECLARATION = "void descend(cl_context, int);"
ANY_VERSION = "-DCL_TARGET_OPENCL_VERSION=300"


def own(entry):
    return [frame["function"] for frame in entry["stack"] if not frame.get("library")]


def with_library(shop, body, folder="site-packages"):
    flags = ["-g", "-shared", "-fPIC", ANY_VERSION, "-lOpenCL"]
    shop.compile(LIBRARY, name=f"{folder}/libdeep.so", flags=flags)
    return shop.opencl(body, DECLARATION, flags=["-g", shop.folder / folder / "libdeep.so"])


@pytest.mark.parametrize("depth", [20, 900])
def test_every_format_shows_the_users_line(shop, depth):
    program = with_library(shop, f"descend(context, {depth}); // mine")
    outputs = ["--junit", "junit.xml", "--html", "page.html"]
    result = shop.run(program, *outputs, env={"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": "."})
    line = shop.line("// mine")
    assert own(result.direct[0]) == ["main"]
    assert f"::error file=program.c,line={line}," in result.text
    for text in (result.text, *((shop.folder / name).read_text() for name in outputs[1::2])):
        assert re.search(
            rf"\.\.\. {depth - 7} more frames\n +#{depth + 1} main +program.c:{line}\n", text
        )


def test_a_crash_deep_in_a_library_shows_the_users_line(shop):
    result = shop.run(with_library(shop, "descend(NULL, 300); // mine"))
    assert re.search(rf"#301 main +program.c:{shop.line('// mine')}\n", result.text)


@pytest.mark.parametrize(
    ("folder", "expected"), [("lib", ["descend", "main"]), ("environment/lib", ["main"])]
)
def test_a_shared_library_is_the_users_unless_it_was_installed(shop, folder, expected):
    shop.write("environment/conda-meta/history", "")
    assert own(shop.run(with_library(shop, "descend(context, 0);", folder)).direct[0]) == expected


@pytest.mark.parametrize(
    ("folder", "expected"), [("src", ["descend", "main"]), ("third_party/deep", ["main"])]
)
def test_a_header_is_the_users_unless_it_is_vendored(shop, folder, expected):
    shop.folder /= "external/project"
    header = shop.folder / shop.write(f"{folder}/deep.h", LIBRARY)
    program = shop.opencl("descend(context, 0);", f'#include "{header}"')
    assert own(shop.run(program).direct[0]) == expected


def test_the_caller_of_a_callback_is_shown_too(shop):
    shop.write(
        "vendor/each.h", "void each(void f(void), int n) { if (n) each(f, n - 1); else f(); }"
    )
    before = '#include "vendor/each.h"\nvoid visit(void) { BUFFER(8); }'
    text = shop.run(shop.opencl("each(visit, 40);", before)).text
    assert re.search(r"#0 +visit .*#42 main ", text, re.DOTALL)


def test_the_users_own_recursion_is_cut_short(shop):
    before = "void grow(int n) { BUFFER(8); if (n) grow(n - 1); }"
    result = shop.run(shop.opencl("grow(300);", before))
    assert result.leaked == {"cl.buffer": 301}
    assert max(len(functions(leak)) for leak in result.direct) == 128


@pytest.mark.parametrize("flags", [["-g"], []])
def test_thrust_and_the_standard_library_are_not_the_users(cuda, flags):
    source = """#include <thrust/device_malloc.h>
        #include <functional>
        namespace cl { void load() { std::function<void()>([] { thrust::device_malloc(8); })(); } }
        int main() { cl::load(); }"""
    (leak,) = cuda.run(cuda.nvcc(source, *flags)).direct
    closure = "cl::load()::{lambda()#1}::operator()() const"
    assert own(leak) == ([closure, "cl::load()", "main"] if flags else ["main"])
