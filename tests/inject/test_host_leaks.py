"""--host-leaks, and programs that bring a sanitizer or Valgrind of their own."""

import pytest
from harness import BUILD, SOURCE, functions, need

pytestmark = pytest.mark.unsanitized

LOSE = (
    "__attribute__((noinline)) void lose(size_t size) { void *volatile p = malloc(size); p = 0; }"
)
WORK = """cl_kernel kernel = new_kernel(); cl_mem buffer = BUFFER(4); cl_event done;
clSetKernelArg(kernel, 0, sizeof buffer, &buffer); clEnqueueTask(queue, kernel, 0, NULL, &done);
clSetEventCallback(done, CL_COMPLETE, let_go, buffer); clFinish(queue); clReleaseKernel(kernel);"""
LET_GO = """void let_go(cl_event event, cl_int status, void *buffer) {
    clReleaseMemObject(buffer); clReleaseEvent(event); }"""


def host(result):
    return [(leak["count"], leak["bytes"]) for leak in result.direct if leak["kind"] == "host"]


def test_both_kinds_in_one_report_and_none_of_pocls(shop):
    program = shop.opencl(f"{WORK} lose(100); BUFFER(8);", LOSE + LET_GO)
    shop.run(program)  # fills pocl's cache, since compiling is slow under LeakSanitizer
    result = shop.run(program, "--host-leaks")
    assert (result.status, result.leaked) == (23, {"host": 1, "cl.buffer": 1})
    assert functions(result.direct[0]) == ["lose", "main"]
    shop.write("known.supp", "leak:main\n")
    assert shop.run(program, "--host-leaks", "--suppressions=known.supp").status == 0


def test_a_cold_compile_adds_nothing(shop):
    program = shop.opencl("clReleaseKernel(new_kernel());")
    result = shop.run(program, "--host-leaks", env={"POCL_CACHE_DIR": str(shop.folder / "cold")})
    assert (result.status, result.report["leaks"]) == (0, [])


def test_blocks_that_only_hold_each_other_are_a_leak(shop):
    body = "void **volatile a = malloc(16), **volatile b = malloc(8); *a = b; *b = a;"
    result = shop.run(shop.opencl(body), "--host-leaks")
    (leak,) = result.direct
    assert (result.status, leak["bytes"] + leak["held_bytes"]) == (23, 24)


def test_frames_of_libraries_that_took_turns_at_one_address(shop):
    for name, padding in (("first", ""), ("second", 'asm(".fill 32, 1, 0x90");')):
        source = f"""#include <stdlib.h>
        void {name}(void) {{ {padding} void *volatile p = malloc(sizeof "{name}"); p = 0; }}"""
        shop.compile(source, f"{name}.so", flags=["-g", "-shared", "-fPIC"])
    use = """void use(const char *file, const char *name) { void *library = dlopen(file, RTLD_NOW);
        ((void (*)(void))dlsym(library, name))(); dlclose(library); }"""
    program = shop.opencl('use("./first.so", "first"); use("./second.so", "second");', use)
    leaks = shop.run(program, "--host-leaks").direct
    assert {leak["bytes"]: functions(leak)[0] for leak in leaks} == {6: "first", 7: "second"}


def test_only_gpu_processes_are_judged_or_else_the_command(shop):
    plain = shop.compile(f'#include "prelude.h"\n{LOSE}\nint main() {{ lose(5); }}', "plain")
    gpu = shop.opencl("lose(9);", LOSE)
    assert host(shop.run(["bash", "-c", f"{plain}; {gpu}; true"], "--host-leaks")) == [(1, 9)]
    alone = shop.run(plain, "--host-leaks", "--allow-no-gpu")
    assert (alone.status, host(alone)) == (23, [(1, 5)])


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("sanitizer", ["address", "leak"])
def test_a_programs_own_sanitizer_is_used(shop, compiler, sanitizer):
    flags = ["-g", f"-fsanitize={sanitizer}"]
    program = shop.opencl("lose(9);", LOSE, flags=flags, compiler=[compiler])
    result = shop.run(program, "--host-leaks")
    assert (result.status, host(result)) == (23, [(1, 9)]), result.text
    assert functions(result.direct[0]) == ["lose", "main"]


def test_asan_still_fails_a_bad_access(shop):
    program = shop.opencl("char *p = malloc(1); p[argc] = 0;", flags=["-fsanitize=address"])
    result = shop.run(program, "--host-leaks")
    assert result.status != 0
    assert "heap-buffer-overflow" in result.text


@pytest.mark.parametrize(
    ("prefix", "body", "flags", "cause"),
    [
        ([], "stop(); _exit(0);", [], "without its exit handlers"),
        ([], "", ["-fsanitize=thread"], "LeakSanitizer is not in"),
        (["env", "LSAN_OPTIONS=detect_leaks=0"], "", [], "missed a planted leak"),
        (["env", "-u", "LD_PRELOAD"], "", [], "LeakSanitizer is not in"),
        ([], "ptrace(PTRACE_TRACEME);", ["-include", "sys/ptrace.h"], "LeakSanitizer failed"),
    ],
)
def test_a_check_that_cannot_be_made_is_never_a_pass(shop, prefix, body, flags, cause):
    result = shop.run([*prefix, shop.opencl(body, flags=flags)], "--host-leaks", "--timeout=20")
    assert result.status == 125
    assert cause in result.text


def test_it_needs_the_library_the_runner_and_the_option(shop):
    program = shop.opencl("")
    assert shop.run(program, "--host-leaks", env={"DECOYGPU_LSAN": "/missing.so"}).status == 125
    assert "needs host_leaks" in shop.run(program, scenario="expect: {leaks: {host: 0}}").text
    alone = {"OCL_ICD_VENDORS": str(BUILD / "vendors"), "DECOYGPU_OPTIONS": "--host-leaks"}
    assert "need `decoygpu run`" in shop.execute(program, env=alone).text


def test_the_wall_of_noise_is_folded(shop):
    scenario = SOURCE / "scenarios/host/one-root.buggy.yaml"
    result = shop.run([SOURCE / "scenarios/run-case", "one-root", "buggy"], "-s", scenario)
    assert [leak["direct"] for leak in result.report["leaks"][:3]] == [True, True, False]
    assert (result.direct[0]["held_bytes"], functions(result.direct[0])) == (21360, ["main"])
    assert result.text.count("LEAK") == 2
    assert "ObjectPool" not in result.text


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("sanitizer", ["address", "leak", "thread"])
def test_a_sanitizer_has_nothing_to_say_of_us(shop, compiler, sanitizer):
    threads = """void *work(void *unused) {
        for (int i = 0; i < 50; i++) {
            cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 8, NULL, NULL);
            touch(buffer); clReleaseMemObject(buffer);
        }
        return unused; }"""
    body = f"""{WORK} pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    void *runtime = dlopen("libcudart.so.13", RTLD_NOW), *memory;
    ((int (*)(void **, size_t))dlsym(runtime, "cudaMalloc"))(&memory, 8);
    ((int (*)(void *))dlsym(runtime, "cudaFree"))(memory);"""
    flags = ["-g", f"-fsanitize={sanitizer}"]
    program = shop.opencl(body, LET_GO + threads, flags=flags, compiler=[compiler])
    shop.run(program)  # in a C program, clang's runtime cannot tell that a cold compile is pocl's
    result = shop.run(program)
    assert (result.status, len(result.text.splitlines())) == (0, 1), result.text


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "body",
    [
        "pthread_t t; pthread_create(&t, NULL, start_pocl, NULL); pthread_join(t, NULL);",
        "stop(); pthread_exit(NULL);",
    ],
)
def test_asan_can_unmap_each_threads_signal_stack(shop, compiler, body):
    start_pocl = "void *start_pocl(void *b) { touch(b = BUFFER(8)); clReleaseMemObject(b); }"
    flags = ["-w", "-fsanitize=address"]
    result = shop.run(shop.opencl(body, start_pocl, flags=flags, compiler=[compiler]))
    assert result.status == 0, result.text


@pytest.mark.parametrize(
    ("compiler", "sanitizer"), [("gcc", "address"), ("clang++ -xc", "address"), ("gcc", "leak")]
)
def test_a_cold_compile_hides_pocls_leaks_from_a_sanitizer_but_no_other(shop, compiler, sanitizer):
    body = f"{WORK} if (argc > 1) for (int i = 0; i < 9; i++) lose(77);"
    flags = ["-g", f"-fsanitize={sanitizer}"]
    program = shop.opencl(body, LET_GO + LOSE, flags=flags, compiler=compiler.split())
    cold = {"POCL_CACHE_DIR": str(shop.folder / "cold")}
    result = shop.run(program, env=cold)
    assert (result.status, len(result.text.splitlines())) == (0, 1), result.text
    assert "Direct leak" in shop.run([program, "lose"], env=cold).text


def test_a_cloned_kernels_local_argument_is_not_read(shop):
    body = """const char *text = "kernel void k(local int *l) { l[0] = 1; }";
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, 4096, NULL);
    cl_kernel clone = clCloneKernel(kernel, NULL);
    say(clEnqueueTask(queue, clone, 0, NULL, NULL)); clFinish(queue);
    clReleaseKernel(clone); clReleaseKernel(kernel); clReleaseProgram(program);"""
    result = shop.run(shop.opencl(body, flags=["-fsanitize=address"]))
    assert (result.status, result.said) == (0, [0]), result.text


def test_gccs_liblsan_survives_an_unload(shop):
    command = [SOURCE / "scenarios/cases/loader-cycles.c", "-fsanitize=leak", "-o", "cycles"]
    assert shop.execute("gcc", *command).status == 0
    assert "Direct leak" in shop.run("./cycles", "--timeout=20").text


def test_valgrind_has_nothing_to_say_of_us(shop):
    need("valgrind")
    body = """cl_mem buffer = BUFFER(8); touch(buffer); clReleaseMemObject(buffer);
    void *runtime = dlopen("libcudart.so.13", RTLD_NOW), *memory;
    ((int (*)(void **, size_t))dlsym(runtime, "cudaMalloc"))(&memory, 8);
    ((int (*)(void *))dlsym(runtime, "cudaFree"))(memory);"""
    valgrind = ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full"]
    result = shop.run([*valgrind, shop.opencl(body)])
    assert (result.status, len(result.text.splitlines())) == (0, 1), result.text
