"""`decoygpu sweep`: its points, its findings and their replays."""

import json
import os
import pty
import signal
import subprocess
import time

import pytest
from harness import DECOYGPU, MIB, TESTS, functions, need

BUFFERS = ("--calls", "clCreateBuffer")
PLANTED = [
    ("leak", "clEnqueueWriteBuffer", "leaks_buffer"),
    ("leak", "clWaitForEvents", "leaks_event"),
    ("leak", "clCreateSampler", "leaks_earlier_passes"),
    ("misuse", "clEnqueueWriteBuffer", "releases_twice"),
    ("crash", "clSVMAlloc", "crashes"),
    ("hang", "clFlush", "hangs"),
    ("leak", "cudaMemset", "leaks_memory"),
    ("leak", "cudaEventCreate", "leaks_stream"),
    ("leak", "cuModuleGetFunction", "leaks_module"),
    ("misuse", "cudaMallocHost", "frees_what_it_never_got"),
]
PAIR = """
int pair(void) {
    cl_mem first = BUFFER(8); // the first
    if (!first) return 1;
    cl_mem second = BUFFER(8);
    if (!second) return 1;
    clReleaseMemObject(first);
    clReleaseMemObject(second);
    return 0;
}
"""


def found(result):
    return [(f["type"], f["call"], functions(f)[0]) for f in result.report["findings"]]


def outcomes(result):
    return [run["outcome"] for run in result.report["runs"]]


def replay(shop, finding, *wrapper):
    words = finding["replay"]
    at = words.index("--")
    return shop.execute(*words[:at], "--json", "report.json", "--", *wrapper, *words[at + 1 :])


def error_paths(cuda, *flags):
    before = f'#define main planted\n#include "{TESTS}/programs/error_paths.c"\n#undef main'
    return cuda.c("return planted();", before, flags=(*flags, "-lOpenCL"))


def test_ten_planted_bugs_are_ten_findings_that_replay(cuda):
    result = cuda.sweep(error_paths(cuda), "--timeout", "3s")
    assert (result.status, found(result)) == (23, PLANTED)
    assert result.last_line.startswith("decoygpu: FAIL: 10 findings; ")
    assert result.text.count("  replay: ") == 10
    for finding in result.report["findings"]:
        again = replay(cuda, finding)
        lists = {"leak": "leaks", "misuse": "misuse", "crash": "crashes"}
        if finding["type"] == "hang":
            assert again.status == 124
        else:
            assert again.report[lists[finding["type"]]][0]["stack"] == finding["stack"]


@pytest.mark.parametrize("flags", [(), ("--persistent",), ("--release-calls",)])
def test_their_fixed_form_has_none(cuda, flags):
    result = cuda.sweep(error_paths(cuda, "-DFIXED"), *flags)
    assert (result.status, set(outcomes(result))) == (0, {"passed"})
    assert result.report["points"] > 20
    releases = [run for run in result.report["runs"] if "Release" in run["call"]]
    assert bool(releases) == ("--release-calls" in flags)


@pytest.mark.unsanitized
def test_a_replay_works_under_gdb(shop):
    program = shop.opencl("*(char *)clSVMAlloc(context, 1, 8, 0) = 1; _exit(0);")
    (crash,) = shop.sweep(program, "--calls", "clSVMAlloc").report["findings"]
    debugged = replay(shop, crash, need("gdb"), "-batch", "-ex", "run", "-ex", "bt", "--args")
    assert "SIGSEGV" in debugged.out
    assert f"program.c:{shop.line('clSVMAlloc')}" in debugged.out


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("setting", "flags"), [("signal(SIGSEGV, leave);", ()), ("", ("-fsanitize=address",))]
)
def test_a_crash_behind_a_handler_is_one_finding(shop, setting, flags):
    body = "char *p = clSVMAlloc(context, 1, 8, 0); *p = 1; clSVMFree(context, p);"
    program = shop.opencl(setting + body, "void leave(int n) { _exit(1); }", flags=("-g", *flags))
    result = shop.sweep(program, "--calls", "clSVMAlloc")
    assert (result.status, found(result)) == (23, [("crash", "clSVMAlloc", "main")])


def test_a_loop_costs_three_runs_unless_every_call_is_asked_for(shop):
    program = shop.opencl("for (int i = atoi(argv[1]); i--;) clReleaseMemObject(BUFFER(8));")
    runs = shop.sweep([program, "10000"], *BUFFERS).report["runs"]
    assert [run["pass"] for run in runs] == [1, 2, 10000]
    assert shop.sweep([program, "7"], *BUFFERS, "--every-call").report["points"] == 7


def test_releases_are_asked_for_by_a_pattern_that_has_nothing_else(shop):
    program = shop.opencl("clReleaseMemObject(BUFFER(8));")
    for pattern, calls in [
        ("clCreateB*,clReleaseM*", ["clCreateBuffer", "clReleaseMemObject"]),
        ("cl*Context", ["clCreateContext"]),
    ]:
        runs = shop.sweep(program, "--calls", pattern).report["runs"]
        assert [run["call"] for run in runs] == calls


@pytest.mark.fast
def test_one_bug_is_one_finding_whoever_calls_it(shop):
    result = shop.sweep(shop.opencl("pair();\npair();\npair();", PAIR), *BUFFERS)
    (finding,) = result.report["findings"]
    assert finding["points"] == [2, 4, 6]
    assert finding["stack"][0]["line"] == shop.line("the first")


def test_two_bugs_with_one_helper_are_two_findings(shop):
    helpers = "cl_mem make(void) { return BUFFER(8); }\n" + "".join(
        f"void {name}(void) {{ cl_mem a = make();\nif (clFinish(queue)) return;\n"
        "clReleaseMemObject(a); }\n"
        for name in ("one", "two")
    )
    result = shop.sweep(shop.opencl("one(); two();", helpers), "--calls", "clFinish")
    assert [functions(f)[1] for f in result.report["findings"]] == ["one", "two"]


LOOP = """void fill(cl_mem *all) {
    for (int i = 0; i < 2; i++) if (!(all[i] = MAKE)) { all[0] = all[1] = 0; return; }
    INSIDE
}
void drop(cl_mem *all) { for (int i = 0; i < 2; i++) if (all[i]) clReleaseMemObject(all[i]); }
"""


@pytest.mark.parametrize(
    ("make", "inside", "outside"),
    [("BUFFER(8)", "drop(all);", ""), ("make()", "drop(all);", ""), ("make()", "", "drop(all);")],
)
def test_a_loop_that_leaks_is_one_finding_whoever_calls_it(shop, make, inside, outside):
    before = "void drop(cl_mem *all);\ncl_mem make(void) { return BUFFER(8); }\n"
    before += LOOP.replace("MAKE", make).replace("INSIDE", inside)
    program = shop.opencl("cl_mem all[2];\n" + f"fill(all);\n{outside}\n" * 3, before)
    (finding,) = shop.sweep(program, *BUFFERS).report["findings"]
    assert finding["points"] == [2, 4, 6]


def test_two_loops_with_one_helper_are_two_findings(shop):
    helpers = "cl_mem make(void) { return BUFFER(8); }\n" + "".join(
        f"void {name}(void) {{ cl_mem a[2];\n"
        "for (int i = 0; i < 2; i++) if (!(a[i] = make())) return;\n"
        "clReleaseMemObject(a[0]); clReleaseMemObject(a[1]); }\n"
        for name in ("one", "two")
    )
    result = shop.sweep(shop.opencl("one(); two();", helpers), *BUFFERS)
    assert [functions(f)[1] for f in result.report["findings"]] == ["one", "two"]


def test_uncaught_exceptions_are_one_finding(shop):
    program = shop.opencl(
        "if (clFinish(queue)) throw 1;\nif (clFinish(queue)) throw 2;", suffix=".cpp"
    )
    (finding,) = shop.sweep(program, "--calls", "sync").report["findings"]
    assert (finding["points"], functions(finding)) == ([1, 2], ["main"])


def test_all_that_one_exit_forgets_is_one_finding_and_can_be_excused(shop):
    body = "cl_mem a = BUFFER(8);\ncl_mem b = BUFFER(8);\nif (clFinish(queue)) exit(argc - 1);\n"
    program = shop.opencl(body + "clReleaseMemObject(a); clReleaseMemObject(b);")
    (finding,) = shop.sweep([program, "1"], "--calls", "sync").report["findings"]
    assert len(finding["evidence"]) == 4
    flags = ("--calls", "sync", "--allow-exit-leaks")
    assert shop.sweep([program, "1"], *flags).status == 0
    assert shop.sweep(["sh", "-c", f"{program} 1; true"], *flags).status == 0
    assert shop.sweep(program, *flags).status == 23


def test_what_the_clean_run_has_fails_the_sweep_but_is_no_finding(shop):
    result = shop.sweep(shop.opencl("BUFFER(8);\nclFinish(queue);"), "--calls", "sync+alloc")
    assert (result.status, found(result), result.report["points"]) == (23, [], 2)
    assert "with no fault, 1 leaked object" in result.last_line


def test_a_command_that_fails_by_itself_is_not_swept(shop):
    result = shop.sweep(shop.opencl("stop(); return 23;"))
    assert (result.status, result.report["points"]) == (23, 0)
    assert shop.sweep("true").status == 125
    assert shop.sweep(shop.opencl(""), "--calls", "cuda*").status == 125


def test_persistent_faults_reach_a_second_attempt(shop):
    body = """cl_mem kept = BUFFER(8), next = BUFFER(64);
        if (!next && !(next = BUFFER(32))) { stop(); return 1; }
        if (kept) clReleaseMemObject(kept);
        clReleaseMemObject(next);"""
    program = shop.opencl(body)
    assert shop.sweep(program, *BUFFERS).status == 0
    (finding,) = shop.sweep(program, *BUFFERS, "--persistent").report["findings"]
    assert replay(shop, finding).leaked == {"cl.buffer": 1}


def test_a_call_fails_with_an_error_that_its_documentation_lists(cuda):
    body = """cudaMalloc(&p, 8);
        if (cudaMemset(p, 0, 8)) { say(cudaStreamCreate(&stream)); return 1; }
        cudaFree(p);"""
    program, flags = cuda.c(body), ("--calls", "cudaMemset,cudaStreamCreate")
    (finding,) = cuda.sweep(program, *flags, "--persistent").report["findings"]
    assert finding["fault"]["error"] == "cudaErrorInvalidValue"
    assert replay(cuda, finding).said == [1]
    (finding,) = cuda.sweep(program, *flags).report["findings"]
    assert "cudaMemset:1=cudaErrorInvalidValue" in finding["replay"]
    plain = cuda.run(program, "--fail", "cudaMemset")
    assert plain.report["faults"][0]["error"] == "cudaErrorMemoryAllocation"


def test_a_call_with_no_documented_error_is_swept_only_by_name(cuda):
    program = cuda.c("cudaSetDevice(0); cudaCtxResetPersistingL2Cache();")
    assert [run["call"] for run in cuda.sweep(program).report["runs"]] == ["cudaSetDevice"]
    assert cuda.sweep(program, "--calls", "cudaCtxResetPersistingL2Cache").report["points"] == 1


def test_an_endless_retry_is_one_hang_at_the_call(shop):
    body = "for (int i = 0; i < 2; i++) while (clFinish(queue)) usleep(10);"
    result = shop.sweep(shop.opencl(body), "--calls=sync", "--persistent", "--timeout=1s")
    assert found(result) == [("hang", "clFinish", "main")]
    assert result.report["findings"][0]["points"] == [1, 2]


def test_a_point_that_is_not_reached_again_does_not_pass(shop):
    program = shop.opencl('if (!unlink("once")) clFinish(queue);\nclFlush(queue);')
    for flags, status in [((), 23), (("--allow-unreached",), 0)]:
        shop.write("once", "")
        result = shop.sweep(program, "--calls", "clF*", *flags)
        assert (result.status, outcomes(result)) == (status, ["not_reached", "passed"])
        assert "NOT REACHED  clFinish in main" in result.text


@pytest.mark.parametrize(
    "script",
    [
        "./program; ./program bad",
        "./program & ./program bad & wait",
        "./program $$ $$; ./program $$",
        "./program; BAD=1 ./program",
        "./program & BAD=1 ./program & wait",
    ],
)
def test_each_child_process_has_its_own_points(shop, script):
    shop.opencl("""cl_mem a = BUFFER(8);
        if (!clFinish(queue) || (argc != 2 && !getenv("BAD"))) clReleaseMemObject(a);""")
    result = shop.sweep(["sh", "-c", script], "--calls", "sync")
    assert found(result) == [("leak", "clFinish", "main")]
    assert "not_reached" not in outcomes(result)
    assert replay(shop, result.report["findings"][0]).leaked == {"cl.buffer": 1}


def test_python_lines_are_points_of_their_own(shop):
    script = """import ctypes
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)
cuda.cuInit(0)
"""
    result = shop.sweep(["/usr/bin/python3", shop.write("a.py", script)])
    assert [run["frame"]["line"] for run in result.report["runs"]] == [3, 4]


def test_threads_get_a_replay_that_names_the_site(shop):
    before = PAIR + "void *work(void *none) { pair(); return none; }"
    body = "pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0);"
    body += "clReleaseMemObject(BUFFER(1));"
    (finding,) = shop.sweep(shop.opencl(body, before), *BUFFERS).report["findings"]
    assert any(",site=" in word for word in finding["replay"])
    assert replay(shop, finding).leaked == {"cl.buffer": 1}


@pytest.mark.parametrize("as_file", [True, False])
def test_every_run_reads_the_same_input(shop, as_file):
    program = shop.opencl("if (getchar() == 'x') pair();", PAIR)
    with open(shop.folder / shop.write("input", "x")) as file:
        options = {"stdin": file} if as_file else {"input": b"x"}
        assert outcomes(shop.sweep(program, *BUFFERS, **options)) == ["passed", "failed"]


def test_suppressions_and_baselines_take_findings_of_every_type(shop):
    body = "pair();\nif (clFinish(queue)) abort();"
    program, flags = shop.opencl(body, PAIR), ("--calls", "alloc,sync")
    assert len(found(shop.sweep(program, *flags))) == 2
    assert shop.sweep(program, *flags, scenario="suppress: [leak:pair, crash:main]").status == 0
    flags = (*flags, "--baseline", "known")
    assert shop.sweep(program, *flags, "--update-baseline").status == 0
    assert (shop.folder / "known").read_text().splitlines()[1:] == [
        "crash clFinish when clFinish fails: main; failed in main (1)",
        "leak cl.buffer clCreateBuffer when clCreateBuffer fails: pair <- main; "
        "failed in pair <- main (1)",
    ]
    assert "2 have findings in the baseline" in shop.sweep(program, *flags).last_line
    result = shop.sweep(shop.opencl("pair();\nif (clFinish(queue)) BUFFER(1);", PAIR), *flags)
    assert found(result) == [("leak", "clFinish", "main")]
    assert result.report["stale_baseline"] == [
        "crash clFinish when clFinish fails: main; failed in main"
    ]


def test_jobs_and_shards_do_not_change_the_result(shop):
    program = shop.opencl("pair();\npair();\nif (clFinish(queue)) abort();", PAIR)
    whole = shop.sweep(program, "-j1").report
    assert whole["findings"]
    assert shop.sweep(program, "-j", "5").report == whole
    shards = [
        shop.write(f"{i}.json", json.dumps(shop.sweep(program, f"--shard={i}/3").report))
        for i in (3, 1, 2)
    ]
    merged = shop.decoygpu("report", "--json", "report.json", *shards)
    assert (merged.status, merged.report) == (23, whole)
    for some, cause in [(shards[:2], "shard 2/3 is missing"), (shards[1:] * 2, "the same shard")]:
        result = shop.decoygpu("report", *some)
        assert (result.status, cause in result.text) == (125, True)
    shop.write("2.json", json.dumps(shop.sweep(program, "--shard=2/3", *BUFFERS).report))
    assert "other points" in shop.decoygpu("report", *shards).text


def test_an_interrupt_keeps_what_was_found(shop):
    body = (
        'pair();\nif (clFinish(queue)) { fclose(fopen("waiting", "w")); pause(); }\nclFlush(queue);'
    )
    flags = ["-j1", "--calls=alloc,clF*", "--json=report.json", "--timeout=100"]
    master, terminal = pty.openpty()
    sweep = subprocess.Popen(
        [DECOYGPU, "sweep", *flags, shop.opencl(body, PAIR)],
        cwd=shop.folder,
        env=shop.environment | {"TERM": "xterm"},
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (shop.folder / "waiting").exists() and sweep.poll() is None:
        time.sleep(0.01)
    sweep.send_signal(signal.SIGINT)
    assert sweep.wait(60) == 130
    assert b"2/4 points, 1 failed" in os.read(master, 1 << 16)
    result = shop.decoygpu("report", "report.json")
    assert "interrupted; 1 finding; 2 points swept, of 4" in result.last_line


@pytest.mark.parametrize(
    ("body", "flags", "smallest"),
    [
        ("a = BUFFER(3 * MIB); b = BUFFER(5);", (), 3 * MIB + 5),
        ("a = BUFFER(9 * MIB); if (!a) a = BUFFER(MIB); b = BUFFER(1);", (), MIB + 1),
        ("a = BUFFER(MIB); b = BUFFER(1);", ("--profile=gt640",), 4 * MIB),
    ],
)
def test_the_memory_search_is_exact(shop, body, flags, smallest):
    ending = "if (a) clReleaseMemObject(a); if (b) clReleaseMemObject(b); stop(); return !a || !b;"
    program = shop.opencl(f"cl_mem a, b; {body} {ending}")
    result = shop.sweep(program, "--memory-search", *flags)
    assert (result.status, result.report["memory_search"]["smallest"]) == (0, smallest)
    assert replay(shop, result.report["memory_search"]["below"]).status == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--shard", "0/2"], "I from 1 to N"),
        (["--shard", "3"], "I from 1 to N"),
        (["-j0"], "--jobs: "),
        (["--calls", "clCreateBufer"], 'did you mean "clCreateBuffer"'),
        (["--list", "--baseline=b", "--update-baseline"], "needs a whole sweep"),
        (["--memory-search", "--persistent"], "does not take --persistent"),
    ],
)
def test_bad_options_are_named(shop, flags, cause):
    result = shop.sweep("true", *flags)
    assert (result.status, cause in result.text) == (125, True)
