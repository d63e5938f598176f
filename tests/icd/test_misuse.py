"""Broken rules about handles, which are findings even if the program ignores the error."""

import pytest

GONE = "cl_mem b = BUFFER(64); // created\nclReleaseMemObject(b); // released\n"
MAPPED = "cl_mem b = BUFFER(64); char *p = clEnqueueMapBuffer(queue, b, 1, 1, 0, 8, 0, 0, 0, 0);"


@pytest.mark.parametrize(
    ("use", "error", "misuse"),
    [
        ("clReleaseMemObject(b)", -38, ("double-release", "clReleaseMemObject")),
        ("clRetainMemObject(b)", -38, ("use-after-release", "clRetainMemObject")),
        (
            "clEnqueueReadBuffer(queue, b, 1, 0, 4, &error, 0, NULL, NULL)",
            -38,
            ("use-after-release", "clEnqueueReadBuffer"),
        ),
    ],
)
@pytest.mark.fast
def test_a_dead_handle_has_all_three_stacks(shop, use, error, misuse):
    churn = "for (int i = 0; i < 10000; i++) clReleaseMemObject(BUFFER(64));\n"
    result = shop.run(shop.opencl(f"{GONE}{churn}say({use}); // used"))
    assert (result.status, result.said, result.misused) == (23, [error], [misuse])
    (entry,) = result.report["misuse"]
    assert entry["kind"] == "cl.buffer"
    assert entry["stack"][0]["line"] == shop.line("// used")
    assert entry["created"]["stack"][0]["line"] == shop.line("// created")
    assert entry["released"]["stack"][0]["line"] == shop.line("// released")


@pytest.mark.parametrize(
    ("body", "said", "misuse"),
    [
        (
            "cl_kernel k = new_kernel(); cl_mem b = BUFFER(4); clSetKernelArg(k, 0, sizeof b, &b);"
            "clReleaseMemObject(b); say(clEnqueueTask(queue, k, 0, 0, 0)); clReleaseKernel(k);",
            [-52],
            ("use-after-release", "clEnqueueTask"),
        ),
        (
            "cl_event e; clEnqueueMarker(queue, &e); clReleaseEvent(e);"
            "say(clEnqueueBarrierWithWaitList(queue, 1, &e, NULL));",
            [-57],
            ("use-after-release", "clEnqueueBarrierWithWaitList"),
        ),
        (
            "say(clReleaseContext(context));",  # the queue still holds it at the second release
            [0],
            ("double-release", "clReleaseContext"),
        ),
        ("say(touch((cl_mem)0x1000));", [-38], ("foreign-handle", "clEnqueueWriteBuffer")),
        (
            "say(clReleaseMemObject((cl_mem)queue));",
            [-38],
            ("foreign-handle", "clReleaseMemObject"),
        ),
        ("clSVMFree(context, &argc);", [], ("invalid-free", "clSVMFree")),
        (
            "char *p = clSVMAlloc(context, 0, 64, 0); clSVMFree(context, p + 8);"
            "clSVMFree(context, p);",
            [],
            ("invalid-free", "clSVMFree"),
        ),
        (
            "char *p = clSVMAlloc(context, 0, 64, 0); clSVMFree(context, p);clSVMFree(context, p);",
            [],
            ("double-release", "clSVMFree"),
        ),
        (
            MAPPED
            + "for (int i = 0; i < 2; i++) say(clEnqueueUnmapMemObject(queue, b, p, 0, 0, 0));"
            "clReleaseMemObject(b);",
            [0, -30],
            ("invalid-free", "clEnqueueUnmapMemObject"),
        ),
        (
            "cl_mem b = BUFFER(4); touch(b); if (!fork()) { say(touch(b)); _exit(0); }"
            "wait(NULL); clReleaseMemObject(b);",
            [-5],
            ("use-after-fork", "clEnqueueWriteBuffer"),
        ),
    ],
)
def test_misuse_is_the_only_finding(shop, body, said, misuse):
    result = shop.run(shop.opencl(body))
    assert (result.status, result.said, result.misused, result.leaked) == (23, said, [misuse], {})


def test_repeats_share_an_entry(shop):
    result = shop.run(shop.opencl(GONE + "for (int i = 0; i < 1000; i++) clReleaseMemObject(b);"))
    assert [entry["count"] for entry in result.report["misuse"]] == [1000]


def test_a_null_handle_is_an_ordinary_error(shop):
    result = shop.run(shop.opencl("say(touch(NULL)); clSVMFree(context, NULL);"))
    assert (result.status, result.said) == (0, [-38])


@pytest.mark.fast
def test_an_unsupported_call_is_a_finding(shop):
    result = shop.run(
        shop.opencl(
            "say(!clCreateFromGLBuffer(context, 0, 1, &error)); say(error);",
            "#include <CL/cl_gl.h>",
        )
    )
    assert (result.status, result.said) == (23, [1, -59])
    assert [(entry["call"], entry["count"]) for entry in result.report["unsupported"]] == [
        ("clCreateFromGLBuffer", 1)
    ]
