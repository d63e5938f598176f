"""Fault rules: triggers, filters and effects."""

import pytest

SIX_BUFFERS = """for (size_t i = 1; i <= 6; i++) {
    cl_mem b = BUFFER(i * 1024); say(error); if (b) clReleaseMemObject(b); }"""


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (["clCreateBuffer:3"], [0, 0, -4, 0, 0, 0]),
        (["clCreateBuffer:5+=CL_OUT_OF_HOST_MEMORY"], [0, 0, 0, 0, -6, -6]),
        (["alloc,every=2,times=2"], [0, -4, 0, -4, 0, 0]),
        (["clCreateB*:2,min_size=3KiB"], [0, 0, 0, -4, 0, 0]),
        (["alloc,probability=0.5"], [-4, 0, 0, -4, -4, -4]),
        (["alloc:1=-5", "alloc:2"], [-5, -4, 0, 0, 0, 0]),
    ],
)
@pytest.mark.fast
def test_triggers(shop, rules, said):
    result = shop.run(shop.opencl(SIX_BUFFERS), *(f"--fail={rule}" for rule in rules))
    failures = sum(error != 0 for error in said)
    assert (result.status, result.said) == (0, said)
    assert sum(fault["fired"] for fault in result.report["faults"]) == failures
    assert result.report["counts"]["cl.buffer"]["created"] == 6 - failures


def test_the_option_adds_to_the_scenarios_rules(shop):
    result = shop.run(
        shop.opencl(SIX_BUFFERS),
        "--fail=clCreateBuffer:6",
        scenario="faults:\n  - {call: clCreateBuffer, nth: 1, error: cl_out_of_resources}",
    )
    assert result.said == [-5, 0, 0, 0, 0, -4]
    assert [
        (fault["call"], fault["error"], fault["fired"]) for fault in result.report["faults"]
    ] == [
        ("clCreateBuffer", "CL_OUT_OF_RESOURCES", 1),
        ("clCreateBuffer", "CL_MEM_OBJECT_ALLOCATION_FAILURE", 1),
    ]


def test_a_rule_that_never_fires_is_a_finding(shop):
    result = shop.run(shop.opencl(SIX_BUFFERS), "--fail", "clCreateBuffer:7")
    assert result.status == 23
    assert "clCreateBuffer:7 never fired; 6 calls passed its filters" in result.text


@pytest.mark.parametrize(
    ("pattern", "said"),
    [
        ("grow", [0, -4]),
        ("Pool::grow", [0, -4]),
        ("Pool::*", [0, -4]),
        ("program.cpp:2", [0, -4]),
        ("program.cpp", [-4, -4]),
        ("program", [-4, -4]),
        ("gro", [0, 0]),
    ],
)
def test_the_from_filter(shop, pattern, said):
    program = shop.opencl(
        "BUFFER(8); say(error); Pool::grow(); say(error);",
        "namespace Pool { void grow() { BUFFER(8); } }",
        suffix=".cpp",
    )
    assert shop.run(program, "--fail", f"alloc,from={pattern}").said == said


def test_the_device_filter(shop):
    program = shop.opencl("""say(clFinish(queue));
        queue = clCreateCommandQueue(context, devices[1], 0, NULL); say(clFinish(queue));""")
    assert shop.run(program, "--devices=2", "--fail=clFinish,device=1").said == [0, -5]


def test_counting_is_per_process_and_can_be_filtered_by_it(shop):
    shop.opencl("BUFFER(8); say(error);", name="first")
    shop.opencl("BUFFER(8); say(error);", name="second")
    both = ["sh", "-c", "./first; ./second"]
    assert shop.run(both, "--fail=alloc:1").said == [-4, -4]
    assert shop.run(both, "--fail=alloc:1,process=second").said == [0, -4]


def test_a_deferred_fault_comes_at_the_next_synchronisation(shop):
    program = shop.opencl("""cl_mem b = BUFFER(4);
        say(clEnqueueWriteBuffer(queue, b, CL_FALSE, 0, 4, &argc, 0, NULL, NULL));
        say(clFlush(queue)); say(clFinish(queue)); say(clFinish(queue)); clReleaseMemObject(b);""")
    result = shop.run(program, "--fail=clEnqueueWriteBuffer=-5,effect=deferred")
    assert (result.status, result.said) == (0, [0, 0, -5, 0])


def test_a_lost_device_refuses_work_and_allows_cleaning_up(shop):
    program = shop.opencl("""cl_mem b = BUFFER(4);
        say(touch(b)); say(touch(b)); say(clFinish(queue)); BUFFER(4); say(error);
        say(clReleaseMemObject(b));""")
    result = shop.run(program, "--fail=clEnqueueWriteBuffer:2,effect=device-lost")
    assert (result.status, result.said) == (0, [0, -5, -5, -5, 0])


@pytest.mark.parametrize("retry", ["", "say(clReleaseMemObject(b));"])
def test_a_refused_release_is_no_leak_and_may_be_tried_again(shop, retry):
    program = shop.opencl("cl_mem b = BUFFER(4); say(clReleaseMemObject(b));" + retry)
    result = shop.run(program, "--fail=clReleaseMemObject:1")
    assert (result.status, result.said) == (0, [-5, 0] if retry else [-5])


@pytest.mark.fast
def test_a_failed_enqueue_leaves_no_event_and_no_charge(shop):
    program = shop.opencl("""cl_mem b = BUFFER(64); cl_event e = NULL;
        say(!clEnqueueMapBuffer(queue, b, 1, CL_MAP_READ, 0, 8, 0, NULL, &e, &error));
        say(error); say(!e); clReleaseMemObject(b);""")
    result = shop.run(program, "--fail=enqueue", "--allocation=lazy")
    assert (result.status, result.said) == (0, [1, -4, 1])
    assert result.report["devices"][0]["peak_used"] == 0


def test_the_loaders_own_queries_are_not_counted_or_failed(shop):
    program = shop.opencl("""cl_platform_id p; size_t size; clGetPlatformIDs(1, &p, NULL);
        for (int i = 0; i < 2; i++) say(clGetPlatformInfo(p, CL_PLATFORM_NAME, 0, NULL, &size));""")
    assert shop.run(program, "--fail=clGetPlatformInfo:1").said == [-6, 0]
