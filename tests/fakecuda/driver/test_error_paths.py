"""Work, captures and releases that go wrong halfway: each has one finding, or none."""

import pytest
from harness import functions

HELPERS = '#include "cuda_threads.h"\n'
CAPTURE = """
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
"""
LAUNCH = """
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    %s;
    cudaGraphExecDestroy(executable), cudaGraphDestroy(graph), cudaStreamDestroy(stream);
"""
MAPPED = """
    CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, .location.type = 1};
    CUmemGenericAllocationHandle physical;
    cudaFree(0);
    cuMemAddressReserve((CUdeviceptr *)&p, 2 * MIB, 0, 0, 0);
    cuMemCreate(&physical, 2 * MIB, &properties, 0);
    cuMemMap((CUdeviceptr)p, 2 * MIB, 0, physical, 0);
    cuMemRelease(physical);
    %s;
    cuMemAddressFree((CUdeviceptr)p, 2 * MIB);
"""


def run(cuda, body, *flags, before=""):
    return cuda.run(cuda.c(body, HELPERS + before), "--timeout=60", *flags)


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        ("cudaMemsetAsync", "p, 1, 4, stream"),
        ("cudaMemcpyAsync", "(int *)flags, p, 4, cudaMemcpyDefault, stream"),
    ],
)
def test_queued_work_whose_memory_is_freed_on_another_stream(cuda, call, arguments):
    body = f"""
        load();
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaMallocAsync(&p, 4, stream);
        cudaLaunchHostFunc(stream, hold, (int *)flags + 1);
        {call}({arguments});
        cudaFreeAsync(p, 0);
        flags[1] = 1;
        say(cudaDeviceSynchronize());
        cudaStreamDestroy(stream);
        unload();
    """
    result = run(cuda, body)
    assert (result.status, result.said) == (23, [700])
    (misuse,) = result.report["misuse"]
    assert (misuse["type"], misuse["call"], misuse["count"]) == ("use-after-release", call, 1)
    assert misuse["stack"][0]["line"] == cuda.line(call)
    assert misuse["released"]["call"] == "cudaFreeAsync"


@pytest.mark.parametrize("ending", ["flags[1] = 1, cudaDeviceSynchronize()", "exit(0)"])
def test_a_queued_graph_whose_memory_was_freed(cuda, ending):
    work = "cudaLaunchHostFunc(stream, hold, (int *)flags + 1); cudaMemsetAsync(p, 1, 4, stream);"
    launch = LAUNCH % f"cudaFree(p), cudaGraphLaunch(executable, stream), {ending}"
    result = run(cuda, "load(), cudaMalloc(&p, 4);" + CAPTURE + work + launch + "unload();")
    assert result.misused == [("use-after-release", "cudaGraphLaunch")]
    assert result.report["misuse"][0]["count"] == 1


@pytest.mark.parametrize("ending", ["cudaStreamDestroy(stream)", "cudaDeviceReset()"])
def test_a_capture_that_is_never_ended(cuda, ending):
    result = run(cuda, f"{CAPTURE}{ending};")
    assert (result.status, result.misused) == (23, [("unfinished-capture", ending.split("(")[0])])
    assert result.report["misuse"][0]["created"]["call"] == "cudaStreamBeginCapture"


def test_a_capture_that_is_open_at_exit(cuda):
    result = run(cuda, "cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);")
    assert [(leak["kind"], leak["call"]) for leak in result.direct] == [
        ("cuda.graph", "cudaStreamBeginCapture")
    ]


def test_a_sticky_error_excuses_an_open_capture(cuda):
    body = CAPTURE + "cudaMalloc(&p, 4), cudaStreamEndCapture(stream, &graph);"
    result = run(cuda, body + "cudaStreamDestroy(stream);", "--fail=cudaMalloc,effect=sticky")
    assert result.status == 0, result.text


@pytest.mark.parametrize(
    ("make", "release", "error"),
    [
        ("cudaMallocHost(&p, 4)", "cudaFreeHost(p)", "cudaErrorNotPermitted"),
        ("cudaEventCreate(&event)", "cuEventDestroy(event)", "CUDA_ERROR_NOT_PERMITTED"),
    ],
)
def test_a_release_in_a_callback_is_the_cause_of_the_leak(cuda, make, release, error):
    before = f"static void drop(void *unused) {{ {release}; }}"
    body = f"{make}; cudaLaunchHostFunc(0, drop, NULL); cudaDeviceSynchronize();"
    result = run(cuda, body, before=before)
    (leak,) = result.direct
    call = release.split("(")[0]
    assert (leak["refused"]["call"], leak["refused"]["error"]) == (call, error)
    assert functions(leak["refused"]) == ["drop"]
    assert f"its release was refused: {call} returned {error}" in result.text
    assert "callback may not call CUDA" in result.text
    assert result.misused == []


@pytest.mark.parametrize("tries_again", [True, False])
def test_a_free_that_a_capture_forbids(cuda, tries_again):
    body = f"""
        cudaGraph_t graph;
        cudaMalloc(&p, 4);
        cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
        say(cudaFree(p));
        cudaStreamEndCapture(cudaStreamPerThread, &graph);
        if ({int(tries_again)}) cudaFree(p);
    """
    result = run(cuda, body)
    causes = [leak["refused"]["call"] for leak in result.direct]
    assert (result.said, causes) == ([900], [] if tries_again else ["cudaFree"])


def test_an_unmap_that_the_driver_refuses_is_one_finding(cuda):
    before = "static void drop(void *unused) { cuMemUnmap((CUdeviceptr)p, 2 * MIB); }"
    body = MAPPED % "cudaLaunchHostFunc(0, drop, NULL), cudaDeviceSynchronize()"
    result = run(cuda, body, before=before)
    assert (result.leaked, result.misused) == ({"cuda.mapping": 1}, [])
    assert result.direct[0]["refused"]["call"] == "cuMemUnmap"


def test_a_range_that_is_freed_while_mapped_is_still_misuse(cuda):
    assert run(cuda, MAPPED % "").misused == [("invalid-free", "cuMemAddressFree")]


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        ("cuMemUnmap", MAPPED % "cuMemUnmap((CUdeviceptr)p, 2 * MIB)"),
        *(
            (
                "cudaFreeAsync:1",
                CAPTURE
                + f"cudaMallocAsync(&p, 4, stream); if (cudaFreeAsync(p, stream)) {retry};"
                + LAUNCH
                % "for (int i = 0; i < 2; i++) if (cudaGraphLaunch(executable, 0)) abort()",
            )
            for retry in ("", "cudaFreeAsync(p, stream)")
        ),
    ],
    ids=["unmap", "captured-free", "captured-free-again"],
)
def test_a_release_that_a_rule_refuses_brings_no_finding(cuda, rule, body):
    result = run(cuda, body, "--fail", rule)
    assert result.status == 0, result.text


@pytest.mark.parametrize(
    "wait",
    [
        "cudaDeviceSynchronize()",
        "cudaStreamSynchronize(0)",
        "cudaEventSynchronize(event)",
        "cuCtxSynchronize()",
        "cudaMemcpy(&q, p, 4, cudaMemcpyDeviceToHost)",
        "cudaFree(p)",
    ],
)
@pytest.mark.parametrize("effect", ["error", "sticky"])
def test_a_wait_that_a_rule_makes_fail_still_waits(cuda, wait, effect):
    before = """
        static volatile int has_begun, is_done;
        static void slow(void *unused) { has_begun = 1, usleep(100000), is_done = 1; }"""
    body = f"""
        cudaMalloc(&p, 4), cudaEventCreate(&event);
        cudaLaunchHostFunc(0, slow, NULL), cudaEventRecord(event, 0);
        await(&has_begun);
        say({wait} != 0), say(is_done);
    """
    result = run(cuda, body, f"--fail={wait.split('(')[0]}:1,effect={effect}", before=before)
    assert result.said == [1, 1], result.text


@pytest.mark.parametrize(
    "call", ["cudaMallocManaged(&all[i], 64, 1)", "cudaMallocHost(&all[i], 64)"]
)
def test_more_blocks_on_the_host_than_linux_allows_mappings(cuda, call):
    body = f"""
        static void *all[200000];
        for (int i = 0; i < 200000; i++) if ({call}) abort();
        *(int *)all[199999] = 7;
        say(read_number(all[199999]));
        for (int first = 0; first < 2; first++)
            for (int i = first; i < 200000; i += 2)
                if ({int("Host" in call)} ? cudaFreeHost(all[i]) : cudaFree(all[i])) abort();
    """
    result = run(cuda, body)
    assert (result.status, result.said) == (0, [7]), result.text
