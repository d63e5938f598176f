"""The report of a crash."""

import pytest
from cuda_tools import nvcc
from harness import SOURCE, functions

SPOILERS = {
    "*(volatile int *)0 = 1;": "SIGSEGV",
    "((void (*)(void))24)();": "SIGSEGV",
    "abort();": "SIGABRT",
    "__builtin_trap();": "SIGILL",
}


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_a_crash_has_its_signal_stack_and_last_calls(shop, spoiler):
    program = shop.opencl("BUFFER(8); clFlush(queue); spoil();", f"void spoil() {{ {spoiler} }}")
    result = shop.run(program)
    (crash,) = result.report["crashes"]
    assert (crash["signal"], result.report["exit"]["signal"]) == (SPOILERS[spoiler],) * 2
    assert functions(crash)[-2:] == ["spoil", "main"]
    assert crash["last_calls"][-2:] == ["clCreateBuffer", "clFlush"]
    assert "clCreateBuffer, clFlush\n" in result.text


@pytest.mark.parametrize("how", ["linked", "opened"])
def test_a_crash_while_a_library_starts(shop, how):
    library = "__attribute__((constructor)) void begin(void) { ((void (*)(void))24)(); }"
    shop.compile(library, "libbad.so", flags=["-g", "-shared", "-fPIC"])
    flags = ["-Wl,--no-as-needed", "./libbad.so"] if how == "linked" else []
    source = '#include "prelude.h"\nint main() { dlopen("./libbad.so", RTLD_NOW); }'
    result = shop.run(shop.compile(source, flags=flags))
    (crash,) = result.report["crashes"]
    assert (result.status, functions(crash)[:2]) == (139, [None, "begin"])
    assert "before any GPU call" in result.text


@pytest.mark.fast
def test_a_stack_overflow(shop):
    result = shop.run(
        shop.compile("int deep(int n) { return deep(n) + 1; } int main() { deep(0); }")
    )
    assert functions(result.report["crashes"][0])[:2] == ["deep", "deep"]


@pytest.mark.fast
def test_a_programs_own_handler_comes_first(shop):
    handler = "void handle(int number) { say(7); signal(number, SIG_DFL); raise(number); }"
    result = shop.run(shop.opencl("signal(SIGSEGV, handle); *(volatile int *)0 = 1;", handler))
    assert (result.status, result.said) == (139, [7])
    assert result.report["crashes"][0]["last_calls"][-1] == "clCreateCommandQueue"


def test_nvtx_as_a_shared_library(shop):
    scenario = SOURCE / "scenarios/cuda/nvtx-start.buggy.yaml"
    path = {"PATH": f"{nvcc().parent}:{shop.environment['PATH']}"}
    result = shop.decoygpu("test", "--json", "report.json", scenario, env=path)
    (crash,) = result.report["scenarios"][0]["report"]["crashes"]
    assert functions(crash) == [None, "nvtxInitialize", "main"]
    assert crash["last_calls"] == ["cudaSetDevice"]
