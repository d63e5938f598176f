"""<decoygpu.h>, from an installed copy and with no runner."""

import pytest
from cuda_tools import CudaWorkshop
from harness import BUILD, CC, CXX, MIB

PRELUDE = """#include <decoygpu.h>
#define ALL DECOYGPU_ALL_DEVICES
static void tell(decoygpu_mark_t mark) {
    char *text;
    say(decoygpu_check(mark, &text));
    fprintf(stderr, "%s\\n", text ? text : "");
    free(text);
}
"""


def program(shop, body, before=""):
    flags = ["-g", *shop.flags_of("decoygpu")]
    return shop.opencl(f"decoygpu_judge_at_exit(0);\n{body}", PRELUDE + before, flags=flags)


def run(shop, body, before="", **options):
    return shop.execute(program(shop, body, before), **options)


@pytest.mark.parametrize("compiler", [[*CC, "-xc", "-std=c99"], [*CXX, "-xc++", "-std=c++11"]])
def test_the_header_stands_alone(installed, compiler):
    source = installed.write("alone.txt", "#include <decoygpu.h>\n")
    flags = ["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    cflags = installed.execute("pkg-config", "--cflags", "decoygpu").out.split()
    assert installed.execute(*compiler, *flags, *cflags, source).status == 0


def test_pkg_config_names_the_driver(installed):
    path = installed.execute("pkg-config", "--variable=icd", "decoygpu").out.strip()
    assert (installed.folder / path).name == "libdecoygpu-icd.so"
    assert (installed.folder / path).exists()


@pytest.mark.fast
def test_marks_count_what_is_still_owned(installed):
    result = run(
        installed,
        """cl_mem old = BUFFER(1);
        decoygpu_mark_t outer = decoygpu_mark();
        cl_mem first = BUFFER(10); // leaked
        decoygpu_mark_t inner = decoygpu_mark();
        cl_mem second = BUFFER(100);
        clReleaseMemObject(old);
        say(decoygpu_live_since(outer)); say(decoygpu_bytes_since(outer));
        clReleaseMemObject(second);
        say(decoygpu_live_since(inner)); tell(inner); tell(outer);
        say(decoygpu_live_since(0)); say(decoygpu_live_since(inner + 1000));""",
    )
    assert result.said == [2, 110, 0, 0, 1, -1, -1]
    assert result.text.count("LEAK") == 1
    assert f"program.c:{installed.line('// leaked')}" in result.text


def test_a_check_sees_a_retain_of_an_older_object_and_misuse(installed):
    result = run(
        installed,
        """cl_mem dead = BUFFER(8); clReleaseMemObject(dead); clRetainContext(context);
        decoygpu_mark_t mark = decoygpu_mark();
        clReleaseContext(context); clRetainContext(context); tell(mark);
        clRetainCommandQueue(queue); // retained
        tell(mark);
        clReleaseCommandQueue(queue); tell(mark);
        clReleaseMemObject(dead); tell(mark);
        tell(decoygpu_mark());""",
    )
    assert result.said == [0, 1, 0, 1, 0]
    assert f"+1 main (program.c:{installed.line('// retained')})" in result.text
    assert "MISUSE  double-release" in result.text


def test_spans_leave_out_what_lies_between(installed):
    result = run(
        installed,
        """decoygpu_mark_t marks[4] = {decoygpu_mark()};
        cl_mem own = BUFFER(1); clRetainCommandQueue(queue);
        marks[1] = decoygpu_mark(); BUFFER(2); clRetainContext(context); marks[2] = decoygpu_mark();
        say(decoygpu_check_spans(marks, 2, NULL));
        clReleaseMemObject(own); clReleaseCommandQueue(queue);
        say(decoygpu_check_spans(marks, 2, NULL));
        say(decoygpu_check_spans(marks + 1, 1, NULL));""",
    )
    assert result.said == [2, 0, 2]


def test_a_span_has_its_own_occurrences_of_a_misuse(installed):
    result = run(
        installed,
        """cl_mem dead = BUFFER(1); clReleaseMemObject(dead);
        decoygpu_mark_t marks[5] = {0};
        for (int span = 0; span < 4; span++) {
            marks[span] = decoygpu_mark();
            for (int i = 0; i < "\\1\\0\\2\\4"[span]; i++) clReleaseMemObject(dead);
        }
        for (int span = 0; span < 4; span++) say(decoygpu_check_spans(marks + span, 1, NULL));
        say(decoygpu_check_spans(marks, 2, NULL));""",
    )
    assert result.said == [1, 0, 2, 4, 3]


def test_counts_by_kind_and_device(installed):
    result = run(
        installed,
        """cl_context other = clCreateContext(NULL, 1, devices + 1, NULL, NULL, NULL);
        clReleaseMemObject(BUFFER(100));
        clCreateBuffer(other, CL_MEM_READ_WRITE, 7, NULL, NULL);
        for (int what = 0; what <= DECOYGPU_CREATED_BYTES; what++)
            say(decoygpu_count(what, "cl.buffer", ALL));
        say(decoygpu_count(DECOYGPU_LIVE, "cl.buffer", 0));
        say(decoygpu_count(DECOYGPU_LIVE, "CL.*", 1)); say(decoygpu_live_count(NULL));
        say(decoygpu_call_count("clCreateBuffer")); say(decoygpu_call_count("release"));
        say(decoygpu_memory(DECOYGPU_MEMORY_PEAK, 1));
        decoygpu_reset_peaks();
        say(decoygpu_count(DECOYGPU_PEAK_BYTES, "cl.buffer", ALL));
        say(decoygpu_memory(DECOYGPU_MEMORY_PEAK, 1));""",
        env={"DECOYGPU_OPTIONS": "--devices 2"},
    )
    assert result.said == [2, 1, 1, 1, 7, 100, 107, 0, 3, 4, 2, 1, 100, 7, 7]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('decoygpu_live_count("cl.bufer")', 'did you mean "cl.buffer"?'),
        ('decoygpu_count(DECOYGPU_PEAK_LIVE, "cl.*", ALL)', "a peak is of one kind"),
        ("decoygpu_count(DECOYGPU_LIVE, NULL, 1)", "there is no device 1"),
        ('decoygpu_call_count("clFinnish")', 'did you mean "clFinish"?'),
        ('decoygpu_inject("clFinish=CL_INVALID_KERNEL")', "may not return"),
        ("decoygpu_inject(NULL)", "needs a value"),
        ('decoygpu_fired("alloc")', "alloc is not armed"),
        ("decoygpu_set_reserved_memory(0, 5ULL << 30)", "4 GiB of memory with 5 GiB reserved"),
        ('decoygpu_load_scenario("none.yaml")', "none.yaml"),
        ('decoygpu_suppress("Pool")', 'did you mean "leak:Pool"?'),
        ("decoygpu_pop_scope()", "no scope to pop"),
    ],
)
def test_a_bad_argument_is_named(installed, call, cause):
    result = run(installed, f"say({call} < 0); say(strlen(decoygpu_error()) > 0);")
    assert result.said == [1, 1]
    assert cause in result.text


@pytest.mark.fast
def test_faults_count_from_now_and_can_be_cleared(installed):
    result = run(
        installed,
        """BUFFER(1); decoygpu_inject("clCreateBuffer:2"); decoygpu_inject("clFlush");
        for (int i = 0; i < 3; i++) { BUFFER(1); say(error); }
        say(decoygpu_fired("clcreatebuffer,nth=2")); say(decoygpu_fired("clFlush"));
        decoygpu_inject("clFinish,effect=device-lost"); clFinish(queue); say(!BUFFER(1));
        say(decoygpu_fired(NULL));
        decoygpu_clear_faults(); say(!BUFFER(1)); say(clFlush(queue));
        say(decoygpu_fired(NULL));""",
    )
    assert result.said == [0, -4, 0, 1, 0, 1, 2, 0, 0, 0]


def test_limits_change_in_mid_run_and_a_test_puts_them_back(installed):
    result = run(
        installed,
        """cl_ulong size;
        decoygpu_begin_test();
        decoygpu_set_memory_limit(ALL, 2 * MIB); decoygpu_set_reserved_memory(0, MIB);
        clGetDeviceInfo(devices[0], CL_DEVICE_GLOBAL_MEM_SIZE, sizeof size, &size, NULL); say(size);
        BUFFER(MIB); say(error); BUFFER(1); say(error);
        decoygpu_inject("alloc,min_size=2MiB");
        say(decoygpu_end_test()); BUFFER(3 * MIB); say(error);""",
    )
    assert result.said == [2 * MIB, 0, -4, -1, 0]
    assert "never fired" in result.text


def test_a_scenario_sets_the_devices_early_and_only_their_limits_later(installed):
    installed.write("two.yaml", "devices: [{profile: gt640, count: 2, allocation: eager}]")
    installed.write(
        "small.yaml",
        "devices: [{profile: gt640, count: 2, memory: 8, max_alloc: 8, allocation: eager}]\n"
        "faults: [clFlush]\nsuppress: [leak:main]",
    )
    installed.write("one.yaml", "devices: 1")
    built = program(
        installed,
        """decoygpu_mark_t mark = decoygpu_mark();
        say(device_count); say(decoygpu_load_scenario("one.yaml"));
        say(decoygpu_load_scenario("small.yaml"));
        BUFFER(8); BUFFER(1); say(error); say(!!clFlush(queue)); tell(mark);""",
        '__attribute__((constructor)) void early(void) { decoygpu_load_scenario("two.yaml"); }',
    )
    result = installed.execute(built)
    assert result.said == [2, -1, 0, -4, 1, 0]
    assert "load it before the first GPU call" in result.text
    under_runner = installed.execute("decoygpu", "run", "--json", "report.json", built)
    assert (under_runner.status, under_runner.said) == (0, result.said)
    assert [device["peak_used"] for device in under_runner.report["devices"]] == [8, 8]
    assert [fault["fired"] for fault in under_runner.report["faults"]] == [1]


def test_the_runners_suppressions_hold_in_a_check(installed):
    built = program(installed, "decoygpu_mark_t mark = decoygpu_mark(); BUFFER(8); tell(mark);")
    scenario = installed.write("s.yaml", "suppress: [leak:main]")
    assert installed.execute("decoygpu", "run", "-s", scenario, built).said == [0]
    assert installed.execute("decoygpu", "run", built).said == [1]


def test_a_question_waits_for_a_release_in_a_callback(installed):
    result = run(
        installed,
        """cl_event gate = clCreateUserEvent(context, NULL);
        cl_command_queue held = clCreateCommandQueue(context, devices[0], 0, NULL);
        cl_mem target = BUFFER(32 * MIB);
        long left = 0;
        for (int i = 0; i < 20; i++) {
            decoygpu_mark_t mark = decoygpu_mark();
            cl_event done;
            clEnqueueFillBuffer(queue, target, &i, sizeof i, 0, 32 * MIB, 0, NULL, &done);
            clSetEventCallback(done, CL_COMPLETE, let_go, BUFFER(8));
            left += decoygpu_live_since(mark);
        }
        say(left);
        decoygpu_mark_t mark = decoygpu_mark();
        cl_event never;
        clEnqueueMarkerWithWaitList(held, 1, &gate, &never);
        clSetEventCallback(never, CL_COMPLETE, let_go, BUFFER(8));
        say(decoygpu_live_since(mark));
        clSetUserEventStatus(gate, CL_COMPLETE); say(decoygpu_live_since(mark));""",
        """void let_go(cl_event event, cl_int status, void *buffer) {
            usleep(2000); clReleaseMemObject(buffer); clReleaseEvent(event); }""",
    )
    assert result.said == [0, 2, 0]


def test_threads_may_ask_while_others_work(installed):
    result = run(
        installed,
        """pthread_t threads[8];
        decoygpu_mark_t mark = decoygpu_mark();
        for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, work, NULL);
        for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL);
        say(decoygpu_live_since(mark)); say(decoygpu_call_count("clCreateBuffer"));""",
        """void *work(void *unused) {
            for (int i = 0; i < 500; i++) {
                decoygpu_push_scope("turn");
                decoygpu_mark_t mark = decoygpu_mark();
                cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 8, NULL, NULL);
                if (decoygpu_live_since(mark) < 1) abort();
                if (i) clReleaseMemObject(buffer);
                decoygpu_pop_scope();
            }
            return unused;
        }""",
    )
    assert result.said == [8, 4000]


def test_findings_at_exit_still_count_and_a_pass_is_silent(installed):
    flags = ["-g", *installed.flags_of("decoygpu")]
    built = installed.opencl("decoygpu_mark(); if (argc > 1) BUFFER(8);", PRELUDE, flags=flags)
    clean = installed.execute(built)
    assert (clean.status, clean.text) == (0, "")
    assert installed.execute(built, "leak").status == 23


@pytest.mark.parametrize("linking", ["-Wl,-z,lazy", "-fno-plt"])
def test_an_exit_that_runs_no_handlers_is_judged_too(installed, linking):
    installed.compile(
        "#include <unistd.h>\nvoid leave(void) { _exit(0); }", "late.so", flags=["-shared", "-fPIC"]
    )
    before = """#include <dlfcn.h>
#include <signal.h>
#include <sys/wait.h>
static cl_mem buffer;
static void release(void) { clReleaseMemObject(buffer); }
static void on_signal(int number) { _exit(0); }"""
    body = """decoygpu_mark(); buffer = BUFFER(8); stop();
        switch (*argv[1]) {
        case 'e': _exit(0);
        case 'E': _Exit(0);
        case 'q': quick_exit(0);
        case 'l': { void *late = dlopen("./late.so", RTLD_NOW);
                    decoygpu_mark(); ((void (*)(void))dlsym(late, "leave"))(); }
        case 'n': _exit(3);
        case 'r': release(); _exit(0);
        case 'h': at_quick_exit(release); quick_exit(0);
        case 'j': decoygpu_judge_at_exit(0); _exit(0);
        case 'f': if (!fork()) _exit(0);
                  int status; wait(&status); release(); return status != 0;
        case 's': signal(SIGUSR1, on_signal); raise(SIGUSR1);
        }"""
    flags = ["-g", linking, *installed.flags_of("decoygpu"), "-ldl"]
    built = installed.opencl(body, PRELUDE + before, flags=flags)
    for way in "eEql":
        result = installed.execute(built, way)
        assert (result.status, "1 cl.buffer" in result.text) == (23, True), way
    for way, status in (("n", 3), ("r", 0), ("h", 0), ("j", 0), ("f", 0)):
        result = installed.execute(built, way)
        assert (result.status, result.text) == (status, ""), way
    assert "nothing was checked" in installed.execute(built, "s").text


@pytest.mark.parametrize("beside_ours", [False, True])
def test_calls_that_go_to_pocl_fail_every_question(installed, beside_ours):
    installed.write("vendors/pocl.icd", "libpocl.so.2\n")
    if beside_ours:
        driver = installed.execute("pkg-config", "--variable=icd", "decoygpu").out
        installed.write("vendors/decoygpu.icd", driver)
    built = installed.compile(
        f"""#include "opencl_prelude.h"
        {PRELUDE}
        int main() {{
            cl_platform_id platforms[8]; cl_uint count;
            decoygpu_mark_t mark = decoygpu_mark();
            clGetPlatformIDs(8, platforms, &count);
            while (clGetDeviceIDs(platforms[--count], CL_DEVICE_TYPE_CPU, 1, devices, NULL)) {{}}
            clCreateContext(NULL, 1, devices, NULL, NULL, NULL);
            say(decoygpu_live_since(mark)); say(decoygpu_live_count("cl.context")); tell(mark);
        }}""",
        flags=installed.flags_of("decoygpu", "OpenCL"),
    )
    result = installed.execute(built, env={"OCL_ICD_VENDORS": str(installed.folder / "vendors")})
    assert result.said == [-1, -1, -1]
    assert "OpenCL calls are going to another driver (libpocl.so.2" in result.text


def test_another_libcuda_fails_a_question(installed):
    installed.compile("int cuInit(void) { return 0; }", "libcuda.so.1", flags=["-shared"])
    result = run(installed, 'dlopen("./libcuda.so.1", RTLD_NOW); tell(decoygpu_mark());')
    assert result.said == [-1]
    assert "CUDA calls are going to another driver" in result.text


@pytest.mark.parametrize("runtime", ["static", "shared"])
def test_a_cuda_test_needs_no_runner(installed, runtime):
    cuda = CudaWorkshop(installed)
    built = cuda.nvcc(
        f"""#include "prelude.h"
        {PRELUDE}
        int main() {{
            void *memory;
            decoygpu_mark_t mark = decoygpu_begin_test();
            say(cudaMalloc(&memory, 64)); // leaked
            tell(mark);
            decoygpu_inject("cudaMemset=cudaErrorIllegalAddress");
            say(cudaMemset(memory, 0, 1)); say(cudaDeviceSynchronize());
            decoygpu_end_test();
            say(cudaGetLastError()); say(cudaFree(memory)); tell(mark);
        }}""",
        "-g",
        f"-cudart={runtime}",
        *installed.flags_of("decoygpu"),
    )
    result = cuda.execute(built)
    assert (result.status, result.said) == (0, [0, 1, 700, 700, 0, 0, 0])
    assert f"program.cu:{cuda.line('// leaked')}" in result.text


def test_the_driver_api_needs_no_runner(installed):
    flags = ["-L", BUILD / ".libs", "-l:libcuda.so.1"]
    built = installed.compile(
        """#include <decoygpu.h>
        int cuInit(int), cuCtxCreate_v2(void **, int, int), cuCtxDestroy_v2(void *);
        int main() {
            void *context;
            cuInit(0); cuCtxCreate_v2(&context, 0, 0);
            return decoygpu_live_count("cuda.context") + 2 * cuCtxDestroy_v2(context) + 40;
        }""",
        flags=[*installed.flags_of("decoygpu"), *flags],
    )
    assert installed.execute(built).status == 41
