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
    (crash,) = result.report["crashes"]
    assert (functions(crash), crash["last_calls"][-1]) == (["main"], "clCreateCommandQueue")


@pytest.mark.parametrize(
    ("ending", "setting", "status"),
    [
        ("_exit(1);", "signal(SIGSEGV, handle);", 1),
        ("exit(2);", "__sysv_signal(SIGSEGV, handle);", 2),
        ("_Exit(3);", "set(SA_NODEFER);", 3),
        ("quick_exit(4);", "set(SA_ONSTACK);", 4),
        ("abort();", "set(0);", 134),
        ("if (number == SIGSEGV) abort(); _exit(5);", "set(0); signal(SIGABRT, handle);", 5),
        ("", "set(SA_RESETHAND);", 139),
    ],
)
def test_a_crash_is_seen_behind_a_handler_that_ends_the_process(shop, ending, setting, status):
    source = f"""#include "prelude.h"
        void handle(int number) {{ {ending} }}
        void set(int flags) {{
            sigaction(SIGSEGV, &(struct sigaction){{.sa_handler = handle, .sa_flags = flags}}, 0);
        }}
        void spoil(void) {{ *(volatile int *)0 = 1; }}
        int main() {{ {setting} spoil(); }}"""
    result = shop.run(shop.compile(source))
    (crash,) = result.report["crashes"]
    assert (result.status, crash["signal"]) == (status, "SIGSEGV")
    assert functions(crash) == ["spoil", "main"]


@pytest.mark.parametrize("way_on", ["mprotect(page, 1, PROT_WRITE);", "siglongjmp(back, 1);"])
@pytest.mark.fast
def test_a_fault_that_the_program_survives_is_no_crash(shop, way_on):
    source = f"""#include "prelude.h"
        #include <setjmp.h>
        #include <sys/mman.h>
        char *page;
        sigjmp_buf back;
        void handle(int number) {{ say(number); {way_on} }}
        void leave(int number) {{ _exit(1); }}
        int main() {{
            page = mmap(0, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            signal(SIGSEGV, handle);
            if (!sigsetjmp(back, 1)) *page = 1;
            signal(SIGTERM, leave);
            raise(SIGTERM);
        }}"""
    result = shop.run(shop.compile(source))
    assert (result.status, result.said, result.report["crashes"]) == (1, [11], [])


@pytest.mark.fast
def test_a_program_reads_back_the_handler_that_it_set(shop):
    source = """#include "prelude.h"
        void one(int number) {}
        void two(int number) {}
        int main() {
            struct sigaction now;
            signal(SIGBUS, one);
            say(signal(SIGBUS, two) == one);
            sigaction(SIGBUS, NULL, &now);
            say(now.sa_handler == two && !(now.sa_flags & SA_SIGINFO));
        }"""
    assert shop.run(shop.compile(source), "--allow-no-gpu").said == [1, 1]


def test_nvtx_as_a_shared_library(shop):
    scenario = SOURCE / "scenarios/cuda/nvtx-start.buggy.yaml"
    path = {"PATH": f"{nvcc().parent}:{shop.environment['PATH']}"}
    result = shop.decoygpu("test", "--json", "report.json", scenario, env=path)
    (crash,) = result.report["scenarios"][0]["report"]["crashes"]
    assert functions(crash) == [None, "nvtxInitialize", "main"]
    assert crash["last_calls"] == ["cudaSetDevice"]
