"""How frames are named."""

import re

import pytest
from harness import CC, functions

INLINED = """
static inline __attribute__((always_inline)) void inner(void) {
    BUFFER(8); // made
    __asm__ volatile("");
}
static __attribute__((noinline)) void outer(void) {
    inner(); // inlined
    __asm__ volatile("");
}"""


def build_id(shop, path):
    return re.search(r"Build ID: (\w+)", shop.execute("readelf", "-n", path).out)[1]


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        (CC, ["-g", "-O2", "-fomit-frame-pointer"]),
        (CC, ["-gdwarf-4", "-O2", "-no-pie"]),
        (CC, ["-g", "-gz", "-O2", "-flto"]),
        (["clang"], ["-g", "-O2"]),
    ],
)
def test_inlined_frames(shop, compiler, flags):
    program = shop.opencl("outer(); // called", INLINED, flags=flags, compiler=compiler)
    (leak,) = shop.run(program).direct
    assert [(frame["function"], frame["line"]) for frame in leak["stack"]] == [
        ("inner", shop.line("// made")),
        ("outer", shop.line("// inlined")),
        ("main", shop.line("// called")),
    ]
    assert all(frame["file"].endswith("program.c") for frame in leak["stack"])


def test_cpp_names_are_whole_in_json_and_short_in_text(shop):
    program = shop.opencl(
        "[] { gpu::Pool<std::map<std::string, int>>().grow(1); }();",
        """#include <map>
        #include <string>
        namespace gpu { template <class T> struct Pool { void grow(int) { BUFFER(8); } }; }""",
        suffix=".cpp",
    )
    result = shop.run(program)
    grow, closure, main = functions(result.direct[0])
    assert grow.startswith("gpu::Pool<std::map<std::")
    assert grow.endswith("::grow(int)")
    assert "operator()" in closure
    assert main == "main"
    assert "#0 gpu::Pool<...>::grow(int) " in result.text


@pytest.mark.fast
def test_a_stripped_program_gives_module_and_offset(shop):
    result = shop.run(shop.opencl("BUFFER(8);\nBUFFER(8);", flags=["-s"]))
    first, second = (leak["stack"][0] for leak in result.direct)
    assert (first["function"], first["line"], first["module"]) == (None, None, "program")
    assert first["offset"] != second["offset"]
    assert f"program+{first['offset']}" in result.text


def test_a_program_without_dwarf_still_has_function_names(shop):
    result = shop.run(shop.opencl("make();", "void make(void) { BUFFER(8); }", flags=[]))
    assert functions(result.direct[0]) == ["make", "main"]


def test_a_separate_debug_file_is_read(shop):
    program = shop.opencl("BUFFER(8); // made")
    shop.execute("objcopy", "--only-keep-debug", program, "program.debug")
    shop.execute("objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", program)
    assert shop.run(program).direct[0]["stack"][0]["line"] == shop.line("// made")


def publish(shop, program, name):
    """Lays the file out as a debuginfod server would offer it."""
    shop.write(
        f"server/buildid/{build_id(shop, program)}/{name}", (shop.folder / program).read_bytes()
    )
    return {
        "DEBUGINFOD_URLS": (shop.folder / "server").as_uri(),
        "DEBUGINFOD_CACHE_PATH": str(shop.folder / "cache"),
    }


@pytest.mark.unsanitized
def test_symbols_come_from_debuginfod_only_if_it_is_set_up(shop):
    program = shop.opencl("BUFFER(8); // made")
    server = publish(shop, program, "debuginfo")
    shop.execute("strip", program)
    (frame,) = shop.run(program, env=server).direct[0]["stack"]
    assert (frame["function"], frame["line"]) == ("main", shop.line("// made"))
    rule = ("--fail", "clCreateBuffer,from=program.c")
    assert shop.run(program, *rule, env=server).report["faults"][0]["fired"] == 1
    del server["DEBUGINFOD_URLS"]
    (frame,) = shop.run(program, env=server).direct[0]["stack"]
    assert (frame["function"], frame["build_id"]) == (None, build_id(shop, program))


@pytest.mark.unsanitized
@pytest.mark.parametrize("flags", [["-g"], ["-g", "-no-pie"]])
def test_a_program_that_is_gone_is_found_by_its_build_id(shop, flags):
    program = shop.opencl("BUFFER(8); // made", flags=flags)
    server, expected = publish(shop, program, "executable"), build_id(shop, program)
    command = ["sh", "-c", f"cp {program} copy && ./copy; rm copy"]
    frames = [shop.run(command, env=env).direct[0]["stack"][0] for env in (server, None)]
    assert [(frame["line"], frame.get("build_id")) for frame in frames] == [
        (shop.line("// made"), None),
        (None, expected),
    ]


def test_unloaded_libraries_at_one_address_keep_their_own_names(shop):
    for name in ("alpha", "omega"):
        shop.compile(
            f"""#include "opencl_prelude.h"
            void {name}(cl_context c) {{ clCreateBuffer(c, 0, 8, NULL, NULL); }}""",
            name=f"lib{name}",
            flags=["-g", "-shared", "-fPIC", "-lOpenCL"],
        )
    program = shop.opencl("""
        for (int i = 1; i < argc; i += 2) {
            void *library = dlopen(argv[i], RTLD_NOW);
            ((void (*)(cl_context))dlsym(library, argv[i + 1]))(context);
            dlclose(library);
        }
        if (chdir("/")) return 1;""")
    result = shop.run([program, "./libalpha", "alpha", "./libomega", "omega"])
    assert [leak["stack"][0] for leak in result.direct] == [
        {"function": name, "file": f"lib{name}.c", "line": 2, "module": f"lib{name}"}
        for name in ("alpha", "omega")
    ]
    assert result.report["processes"][0]["modules"] == [
        {"name": name, "build_id": build_id(shop, name)}
        for name in ("libalpha", "libomega", "program")
    ]


def test_a_program_that_was_rebuilt_since_gets_no_wrong_names(shop):
    shop.opencl("wrong();", "void wrong(void) { BUFFER(9); BUFFER(9); }", name="other")
    program = shop.opencl("BUFFER(8);")
    result = shop.run(["sh", "-c", f"{program} && mv other {program}"])
    assert functions(result.direct[0]) == [None]


@pytest.mark.fast
def test_one_function_with_two_callers_is_two_sites(shop):
    result = shop.run(
        shop.opencl(
            "for (int i = 0; i < 3; i++) { left(); right(); } left();",
            "void make(void) { BUFFER(8); }\nvoid left(void) { make(); }\n"
            "void right(void) { make(); }",
        )
    )
    assert [(leak["count"], functions(leak)[1]) for leak in result.direct] == [
        (4, "left"),
        (3, "right"),
    ]


def test_hostile_bytes_in_a_command_stay_text(shop):
    program = shop.opencl("BUFFER(8);")
    argument = b"\xff\x1b[2J\ndecoygpu: PASS"
    result = shop.run(["sh", "-c", f'{program} "$0"; {program}', argument])
    assert result.direct[1]["process"] == "./program \ufffd\x1b[2J\ndecoygpu: PASS"
    assert "\x1b" not in result.text
    assert "\ndecoygpu: PASS" not in result.text
