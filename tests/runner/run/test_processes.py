"""Children, crashes, signals and other ways in which a run can end."""

import json
import signal
import subprocess

import pytest
from harness import DECOYGPU, Result

LEAKY = "BUFFER(8);"


def abandoned(result):
    return sorted(entry["kind"] for entry in result.report["abandoned"] if entry["direct"])


def test_the_children_of_make_are_judged(shop):
    shop.opencl(LEAKY, name="leaky")
    shop.opencl("", name="clean")
    shop.write("Makefile", "check: a b c\na b:\n\t./leaky\nc:\n\t./clean\n")
    result = shop.run(["make", "-j3", "check"])
    assert result.status == 23
    assert [(leak["process"], leak["occurrence"]) for leak in result.direct] == [
        ("./leaky", 1),
        ("./leaky", 2),
    ]
    assert result.report["counts"]["cl.buffer"]["live"] == 2
    assert result.report["counts"]["cl.buffer"]["peak_live"] == 1
    assert len(result.report["processes"]) == 3


@pytest.mark.fast
def test_a_forked_child_has_its_own_ledger(shop):
    result = shop.run(
        shop.opencl("""cl_mem b = BUFFER(8);
        if (!fork()) { BUFFER(16); clReleaseMemObject(b); exit(0); }
        wait(NULL);""")
    )
    assert [(leak["occurrence"], leak["bytes"]) for leak in result.direct] == [(1, 8), (2, 16)]


def test_a_daemon_that_outlives_the_command_is_waited_for(shop):
    program = shop.opencl("if (!fork()) { setsid(); usleep(300000); BUFFER(8); exit(0); }")
    assert shop.run(program).leaked == {"cl.buffer": 1}


def test_a_ledger_still_in_use_after_the_grace_is_an_error(shop):
    program = shop.opencl("""int ready[2]; if (pipe(ready)) return 1;
        if (!fork()) { clReleaseMemObject(BUFFER(8)); close(ready[1]); pause(); }
        close(ready[1]); if (read(ready[0], &error, 1)) return 1;""")
    result = shop.run(program, "--grace", "100ms")
    assert result.status == 125
    assert "still using the GPU" in result.text


@pytest.mark.parametrize("ending", ["_exit(0);", "quick_exit(0);", "stop(); pthread_exit(NULL);"])
def test_any_exit_leaves_leaks(shop, ending):
    result = shop.run(shop.opencl(LEAKY + ending))
    assert (result.status, result.leaked["cl.buffer"]) == (23, 1)


@pytest.mark.parametrize("name", ["SIGSEGV", "SIGABRT", "SIGKILL", "SIGFPE"])
@pytest.mark.fast
def test_a_killed_program_still_has_a_report(shop, name):
    program = shop.opencl(f"cl_mem b = BUFFER(8); touch(b); touch((cl_mem)8); raise({name});")
    result = shop.run(program)
    assert result.status == 128 + getattr(signal, name)
    assert result.report["exit"] == {"code": None, "signal": name}
    assert abandoned(result) == ["cl.buffer", "cl.context", "cl.queue"]
    assert (result.leaked, len(result.misused)) == ({}, 1)


def test_a_child_that_a_test_kills_on_purpose_is_no_leak(shop):
    program = shop.opencl("if (!fork()) { BUFFER(8); abort(); } wait(NULL);")
    result = shop.run(program)
    assert (result.status, abandoned(result)) == (0, ["cl.buffer"])
    assert "1 abandoned" in result.last_line
    assert shop.run(program, scenario="expect: {abandoned: none}").status == 23


def test_objects_at_an_exec_are_abandoned(shop):
    program = shop.opencl('BUFFER(8 * argc); if (argc < 2) execl(argv[0], argv[0], "again", NULL);')
    result = shop.run(program)
    assert [(leak["process"], leak["bytes"]) for leak in result.direct] == [("./program again", 16)]
    assert abandoned(result) == ["cl.buffer", "cl.context", "cl.queue"]


def test_a_release_in_a_plugins_destructor_counts(shop):
    shop.compile(
        """#include "opencl_prelude.h"
        cl_mem kept;
        __attribute__((destructor)) static void unload(void) { clReleaseMemObject(kept); }""",
        name="plugin",
        flags=["-shared", "-fPIC", "-lOpenCL"],
    )
    program = shop.opencl('*(cl_mem *)dlsym(dlopen("./plugin", RTLD_NOW), "kept") = BUFFER(8);')
    assert shop.run(program).status == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
def test_signals_reach_the_command(shop, number):
    program = shop.opencl(
        f"signal({number:d}, leave); BUFFER(8); say(1); sleep(1); sleep(60);",
        "void leave(int n) { _exit(n); }",
    )
    command = [DECOYGPU, "run", "--json", "report.json", program]
    with subprocess.Popen(
        command, cwd=shop.folder, env=shop.environment, stdout=subprocess.PIPE
    ) as runner:
        runner.stdout.readline()
        runner.send_signal(number)
    result = Result(
        runner.returncode, "", "", json.loads((shop.folder / "report.json").read_text())
    )
    assert (result.status, result.leaked["cl.buffer"]) == (number, 1)


def test_a_timeout_ends_even_a_stubborn_family(shop):
    program = shop.opencl("signal(SIGTERM, SIG_IGN); if (!fork()) setsid(); for (;;) pause();")
    result = shop.run(program, "--timeout", "1s")
    assert (result.status, result.leaked) == (124, {})
    assert abandoned(result) == ["cl.context", "cl.queue"]


def test_the_commands_streams_and_status_are_its_own(shop):
    program = shop.opencl("BUFFER(8); putchar(getchar()); return 3;")
    result = shop.run(program, input=b"x")
    assert (result.status, result.out, result.leaked["cl.buffer"]) == (3, "x", 1)
    assert result.last_line.startswith("decoygpu: FAIL")


def test_a_command_that_cannot_start(shop):
    assert shop.run("./missing").status == 127
    assert shop.run("./" + shop.write("text", "")).status == 126


@pytest.mark.fast
def test_no_gpu_call_is_no_pass(shop):
    result = shop.run("true")
    assert (result.status, result.report["verdict"]) == (125, "fail")
    assert "no process reached the driver" in result.last_line
    assert shop.run("true", "--allow-no-gpu").status == 0
    assert shop.run("false").status == 1


def test_a_child_that_drops_the_environment_is_missed_but_can_be_expected(shop):
    command = ["sh", "-c", "./program; env -i ./program; true"]
    shop.opencl("")
    assert shop.run(command, scenario="expect: {processes: 2}").report["unmet"] == [
        {"expectation": "processes", "expected": "2", "actual": 1}
    ]


def test_the_variables_that_env_names_are_enough(shop):
    shop.opencl(LEAKY)
    passed = " ".join(f'{name}="${name}"' for name in shop.decoygpu("env").out.split())
    assert shop.run(["sh", "-c", f"env -i {passed} ./program"]).leaked == {"cl.buffer": 1}


def test_another_drivers_variables_do_not_win(shop):
    elsewhere = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors", "OCL_ICD_FILENAMES": "libpocl.so.2"}
    assert shop.run(shop.opencl(LEAKY), env=elsewhere).leaked == {"cl.buffer": 1}


@pytest.mark.unsanitized
def test_a_program_built_with_address_sanitizer_runs(shop):
    program = shop.opencl(LEAKY, flags=["-g", "-fsanitize=address"])
    result = shop.run(program, env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert (result.status, result.leaked) == (23, {"cl.buffer": 1})


def test_large_static_thread_local_data_and_small_thread_stacks_both_work(shop):
    shop.compile(
        '__thread char data[200000] __attribute__((tls_model("initial-exec")));\n'
        "int first(void) { return data[0]; }",
        name="libwide.so",
        flags=["-shared", "-fPIC"],
    )
    wide = shop.opencl("say(first() + argc);", "int first(void);", flags=["-g", "./libwide.so"])
    assert shop.run([wide, "a b"], env={"GLIBC_TUNABLES": "glibc.malloc.perturb=1"}).said == [2]
    narrow = shop.opencl(
        """pthread_attr_t small; pthread_t thread; pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 32768);
        say(pthread_create(&thread, &small, idle, NULL)); pthread_join(thread, NULL);""",
        "void *idle(void *nothing) { return nothing; }",
    )
    assert shop.run(narrow).said == [0]


@pytest.mark.unsanitized  # with any auditor, TSan crashes in its libraries this early
def test_a_ledger_from_a_librarys_constructor_is_not_taken_for_one_before_an_exec(shop):
    library = """#include "opencl_prelude.h"
    __attribute__((constructor)) static void early(void) { start(); }"""
    shop.compile(library, "libearly.so", flags=["-shared", "-fPIC", "-lOpenCL"])
    source = '#include "prelude.h"\nint main() { _exit(0); }'
    program = shop.compile(source, flags=["-Wl,--no-as-needed", "./libearly.so"])
    assert shop.run(program).leaked == {"cl.context": 1, "cl.queue": 1}
