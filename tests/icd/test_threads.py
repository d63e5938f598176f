"""No call holds up another thread's, and none is broken by a signal or a cancellation."""

import pytest
from harness import BUILD, SOURCE

HELPERS = """#include <fcntl.h>
#include <semaphore.h>
#include <sys/stat.h>
#include "decoygpu.h"
static cl_mem buffer;
static cl_kernel kernel;
static cl_event gate;
static pthread_t thread;
static sem_t ready;
static const size_t one = 1;
static volatile int flags[32] __attribute__((aligned(128)));

static cl_program build(const char *source) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-I.", NULL, NULL);
    return program;
}
/* Returns once a kernel runs that spins until flags[1] is set. */
static void spin(void) {
    cl_program program = build("kernel void k(global volatile int *f) { *f = 1; while (!f[1]); }");
    cl_kernel spinner = clCreateKernel(program, "k", NULL);
    cl_mem shared = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof flags, (void *)flags, NULL);
    clSetKernelArg(spinner, 0, sizeof shared, &shared);
    clEnqueueNDRangeKernel(queue, spinner, 1, NULL, &one, NULL, 0, NULL, NULL);
    while (!flags[0]) usleep(1000);
    clReleaseMemObject(shared); clReleaseKernel(spinner); clReleaseProgram(program);
}
static void launch(cl_command_queue on) {
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(on, kernel, 1, NULL, &one, NULL, 0, NULL, NULL);
}
static void quit(int number) { exit(0); }
static void clean_up(void) { clReleaseMemObject(buffer); clReleaseKernel(kernel); stop(); }
"""
SET_UP = "buffer = BUFFER(64); kernel = new_kernel(); launch(queue); clFinish(queue);"
TEST_API = ["-I", SOURCE / "include", "-L", BUILD / ".libs", "-ldecoygpu"]


def run(shop, body, before="", *flags):
    rpath = f"-Wl,-rpath,{BUILD / '.libs'}"
    program = shop.opencl(SET_UP + body, HELPERS + before, flags=["-g", *TEST_API, rpath])
    return shop.run(program, "--timeout=40", *flags)


OTHER_CALLS = """cl_command_queue own = clCreateCommandQueue(context, devices[0], 0, &error);
    launch(own); say(touch_on(own, buffer)); say(clFinish(own)); clReleaseCommandQueue(own);
    clReleaseKernel(kernel); clReleaseMemObject(buffer); say(clReleaseMemObject(BUFFER(8)));"""


def test_calls_return_while_another_thread_waits_for_a_kernel(shop):
    result = run(
        shop,
        f"""spin(); pthread_create(&thread, NULL, finish, NULL);
        {OTHER_CALLS} flags[1] = 1; pthread_join(thread, NULL);""",
        "static void *finish(void *unused) { clFinish(queue); return unused; }",
    )
    assert (result.status, result.said) == (0, [0, 0, 0]), result.text


def test_calls_return_while_another_thread_builds(shop):
    """The compiler reads a header from a pipe, and so waits for as long as the test likes."""
    result = run(
        shop,
        f"""mkfifo("slow.h", 0600); pthread_create(&thread, NULL, compile, NULL);
        int header = open("slow.h", O_WRONLY);
        {OTHER_CALLS} close(creat("empty", 0600)); rename("empty", "slow.h"); close(header);
        pthread_join(thread, NULL);""",
        r"""static void *compile(void *unused) {
            clReleaseProgram(build("#include \"slow.h\"\nkernel void k() {}")); return unused; }""",
    )
    assert (result.status, result.said) == (0, [0, 0, 0]), result.text


@pytest.mark.parametrize(
    "loop",
    [
        "touch(buffer)",
        "launch(queue), clFinish(queue)",
        "clRetainMemObject(buffer), clReleaseMemObject(buffer)",
        "clReleaseKernel(new_kernel())",
        'decoygpu_live_count("*")',
    ],
)
def test_a_signal_handler_may_exit_during_any_call(shop, loop):
    result = run(
        shop,
        f"""atexit(use_driver); signal(SIGALRM, quit);
        for (int i = 0;; i++) {{ {loop}; if (i == 0) ualarm(200000, 0); }}""",
        "static void use_driver(void) { say(touch(buffer)); say(clFinish(queue)); clean_up(); }",
    )
    assert result.said == [0, 0], result.text
    assert (result.report["exit"]["code"], result.report["errors"]) == (0, []), result.text


@pytest.mark.parametrize(
    "hold",
    [
        "spin();",
        """gate = clCreateUserEvent(context, NULL);
        clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL); clReleaseEvent(gate);""",
    ],
    ids=["kernel", "user event"],
)
@pytest.mark.unsanitized  # TSan runs a handler later, from a frame of its own
def test_a_signal_handler_may_exit_during_an_endless_wait(shop, hold):
    result = run(
        shop,
        f"atexit(clean_up); signal(SIGALRM, quit); {hold} ualarm(100000, 0); clFinish(queue);",
    )
    assert result.status == 0, result.text


def test_a_signal_handler_may_exit_while_a_kernel_compiles(shop):
    shop.environment["POCL_CACHE_DIR"] = "cache"
    result = run(
        shop,
        """atexit(clean_up); signal(SIGALRM, quit); ualarm(100000, 0);
        for (size_t size = 2;; size++) {
            clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
            clFinish(queue);
        }""",
    )
    assert result.status == 0, result.text


def test_a_thread_is_cancelled_while_it_waits(shop):
    result = run(
        shop,
        """spin(); pthread_create(&thread, NULL, finish, NULL); sem_wait(&ready); usleep(20000);
        pthread_cancel(thread); usleep(20000); flags[1] = 1; pthread_join(thread, NULL);
        say(touch(buffer)); say(clFinish(queue)); clean_up(); exit(0);""",
        """static void *finish(void *unused) {
            for (sem_post(&ready);; usleep(1000)) clFinish(queue); }""",
    )
    assert (result.status, result.said) == (0, [0, 0]), result.text


def test_no_call_is_a_cancellation_point(shop):
    """The thread has a cancellation pending from the start, and must get to its end."""
    result = run(
        shop,
        """pthread_create(&thread, NULL, work, NULL); void *end; pthread_join(thread, &end);
        say(end == PTHREAD_CANCELED); say(flags[0]); clean_up(); exit(0);""",
        """static void note(cl_event event, cl_int status, void *unused) { usleep(10000); }
        static void *work(void *unused) {
            static cl_mem many[30000]; cl_event event;
            pthread_cancel(pthread_self());
            decoygpu_mark_t mark = decoygpu_mark();
            clReleaseKernel(new_kernel());
            for (int i = 0; i < 30000; i++) many[i] = BUFFER(8);
            for (int i = 1; i < 30000; i++) clReleaseMemObject(many[i]);
            decoygpu_check(mark, NULL); decoygpu_live_count("no such kind");
            clReleaseMemObject(many[0]);
            clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
            clSetEventCallback(event, CL_COMPLETE, note, NULL);
            clWaitForEvents(1, &event); clReleaseEvent(event); launch(queue); clFlush(queue);
            clFinish(queue);
            flags[0] = 1; pthread_testcancel(); return unused;
        }""",
        "--fail=clFlush,from=work",
    )
    assert (result.status, result.said) == (0, [1, 1]), result.text


def test_work_behind_a_user_event_holds_up_no_other_queue(shop):
    """Were each call to walk the held work, this would take many minutes."""
    result = run(
        shop,
        """cl_command_queue other = clCreateCommandQueue(context, devices[0], 0, &error);
        gate = clCreateUserEvent(context, NULL);
        clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL);
        for (int i = 0; i < 50000; i++) { fill(queue); fill(other); clFinish(other); }
        say(flags[0]); clSetUserEventStatus(gate, CL_COMPLETE); clFinish(queue); say(flags[0]);
        clReleaseEvent(gate); clReleaseCommandQueue(other); clean_up(); exit(0);""",
        """static void count(cl_event event, cl_int status, void *unused) { flags[0]++; }
        static void fill(cl_command_queue on) {
            cl_mem own = BUFFER(8); cl_event event;
            clEnqueueCopyBuffer(on, buffer, own, 0, 0, 8, 0, NULL, &event);
            clSetEventCallback(event, CL_COMPLETE, count, NULL);
            clReleaseEvent(event); clReleaseMemObject(own);
        }""",
        "--timeout=120",
    )
    assert (result.status, result.said) == (0, [50000, 100000]), result.text


def test_a_blocking_read_that_a_rule_makes_fail_still_waits(shop):
    result = run(
        shop,
        """spin(); pthread_create(&thread, NULL, let_go, NULL);
        say(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &error, 0, NULL, NULL) != 0);
        say(flags[1]); pthread_join(thread, NULL);""",
        "static void *let_go(void *unused) { usleep(100000); flags[1] = 1; return unused; }",
        "--fail=clEnqueueReadBuffer",
    )
    assert result.said == [1, 1]
