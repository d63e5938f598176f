"""Which passes are points, where threads share the work or a stack is not whole."""

import pytest
from harness import functions

BUFFERS = ("--calls", "clCreateBuffer")
# The arguments say how many tasks the main thread takes in the first run, and in the later ones.
POOL = """
#include <omp.h>
static int share, tasks = 6;
#define NEW clCreateBuffer(context, CL_MEM_READ_WRITE, 8, NULL, NULL)
static void task(void) {
    cl_mem first = NEW;
    if (!first) return;
    cl_mem second = NEW;
    if (second) clReleaseMemObject(second);
    if (second || !getenv("BUG")) clReleaseMemObject(first);
}
static inline __attribute__((always_inline)) void take(int count) {
    for (volatile int i = 0; i < count; i++) task();
}
static void *work(void *none) { take(tasks - share); return none; }
"""
SHARE = 'share = atoi(argv[unlink("first") ? 2 : 1]);\n'
OPENMP = "#pragma omp parallel num_threads(2)\ntake(omp_get_thread_num() ? tasks - share : share);"
OWN = "pthread_t t; pthread_create(&t, 0, work, 0);\ntake(share);\npthread_join(t, 0);"


def sweep_pool(shop, shares, **options):
    shop.write("first", "")
    return shop.sweep(["./program", *map(str, shares)], *BUFFERS, **options)


def plan(result):
    return [(run["rule"], run["outcome"]) for run in result.report["runs"]]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("body", "flags", "other"),
    [(OPENMP, (), (6, 0)), (OPENMP, ("-O2",), (0, 6)), (OWN, (), (2, 5)), (OWN, ("-O2",), (1, 0))],
    ids=["openmp", "openmp-O2", "own", "own-O2"],
)
def test_a_pool_is_swept_the_same_whichever_thread_takes_a_task(shop, body, flags, other):
    shop.opencl(SHARE + body, POOL, flags=("-g", "-fopenmp", *flags))
    result = sweep_pool(shop, (4, 1))
    assert (result.status, result.report["points"]) == (0, 12)
    assert plan(sweep_pool(shop, other)) == plan(result)
    (finding,) = sweep_pool(shop, (4, 3), env={"BUG": "1"}).report["findings"]
    assert (functions(finding)[0], len(finding["points"])) == ("task", 6)


@pytest.mark.parametrize("shares", [(6, 2), (0, 4)])
def test_a_thread_that_sat_out_the_clean_run_may_take_the_tasks(shop, shares):
    shop.opencl(SHARE + OWN, POOL)
    result = sweep_pool(shop, shares)
    assert (result.status, result.report["points"]) == (0, 6)


def test_another_caller_does_not_stand_in_for_a_point(shop):
    body = 'if (unlink("first"))\nwait_for_it();\nelse\nwait_for_it();'
    program = shop.opencl(body, "void wait_for_it(void) { clFinish(queue); }")
    shop.write("first", "")
    assert shop.sweep(program, "--calls", "sync").report["unreached"] == 1


@pytest.mark.unsanitized
def test_each_use_of_a_parallel_loop_is_swept_and_its_leak_is_one_finding(shop):
    before = """void stage(int is_faulty) {
        cl_mem kept = BUFFER(8);
        int failed = 0;
        #pragma omp parallel for num_threads(2) reduction(|: failed)
        for (int i = 0; i < 40; i++) failed |= clFinish(queue);
        if (!failed || !is_faulty) clReleaseMemObject(kept);
    }"""
    body = "stage(0);\nstage(1);\nstage(1);\nstage(0);"
    result = shop.sweep(shop.opencl(body, before, flags=("-g", "-fopenmp")), "--calls", "sync")
    (finding,) = result.report["findings"]
    assert (functions(finding)[0], len(finding["points"])) == ("stage", 7)


def test_threads_that_only_share_a_helper_keep_their_own_points(shop):
    before = """void wait_for_it(void) { clFinish(queue); }
        void *work(void *none) {
            for (int i = 0; i < 50; i++) wait_for_it();
            clFlush(queue);
            return none;
        }"""
    body = "pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0);\nwait_for_it();"
    runs = shop.sweep(shop.opencl(body, before), "--calls", "clFinish").report["runs"]
    assert sorted(run["passes"] for run in runs) == [1, 50, 50, 50]


@pytest.mark.parametrize(
    ("depth", "flags"),
    [(0, ("-fno-asynchronous-unwind-tables",)), (1100, ("-g",)), (100, ("-g",))],
    ids=["no-tables", "too-deep", "whole"],
)
def test_calls_whose_stack_is_cut_off_are_all_points(shop, depth, flags):
    before = "int dive(int depth) { return depth ? dive(depth - 1) : clFinish(queue); }"
    call = f"dive({depth})"
    body = f"{call};\n{call};\nif ({call}) BUFFER(1);\n{call};\n{call};"
    result = shop.sweep(shop.opencl(body, before, flags=flags), "--calls", "sync")
    assert (result.status, result.report["points"]) == (23, 5)
    assert ("cannot be read to its end" in result.text) == (depth != 100)
