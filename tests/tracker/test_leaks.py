"""What counts as a leak, and what the report says about it."""

import pytest
from harness import MIB, functions

EVERY_KIND = """
cl_context c = clCreateContext(NULL, 1, devices, NULL, NULL, &error); // cl.context
cl_command_queue q = clCreateCommandQueue(c, devices[0], 0, &error); // cl.queue
cl_mem b = BUFFER(4096); // cl.buffer
cl_mem s = clCreateSubBuffer(b, 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &error); // cl.sub_buffer
cl_mem i = clCreateImage2D(context, 0, &format, 4, 4, 0, NULL, &error); // cl.image
cl_sampler m = clCreateSamplerWithProperties(context, NULL, &error); // cl.sampler
cl_program p = clCreateProgramWithSource(context, 1, &text, NULL, &error); // cl.program
clBuildProgram(p, 0, NULL, NULL, NULL, NULL);
cl_kernel k = clCreateKernel(p, "k", &error); // cl.kernel
cl_event e = clCreateUserEvent(context, &error); // cl.event
void *v = clSVMAlloc(context, 0, 100, 0); // cl.svm
void *w = clEnqueueMapBuffer(queue, b, 1, CL_MAP_READ, 0, 8, 0, NULL, NULL, &error); // cl.mapping
clCreateSubDevices(devices[0], whole, 1, &d, NULL); // cl.sub_device
if (argc > 1) {
    clEnqueueUnmapMemObject(queue, b, w, 0, NULL, NULL);
    clSVMFree(context, v);
    clReleaseContext(c), clReleaseCommandQueue(q), clReleaseMemObject(b), clReleaseMemObject(s);
    clReleaseMemObject(i), clReleaseSampler(m), clReleaseProgram(p), clReleaseKernel(k);
    clReleaseEvent(e), clReleaseDevice(d);
}
"""
EVERY_KIND_NEEDS = """
cl_buffer_region part = {0, 64};
cl_image_format format = {CL_RGBA, CL_FLOAT};
const char *text = "kernel void k() {}";
cl_device_partition_property whole[] = {CL_DEVICE_PARTITION_EQUALLY, 16, 0};
cl_device_id d;
"""


@pytest.mark.fast
def test_every_kind_is_reported_with_its_line(shop):
    program = shop.opencl(EVERY_KIND, EVERY_KIND_NEEDS)
    result = shop.run(program)
    kinds = [kind for kind in result.report["counts"] if kind.startswith("cl.")]
    assert result.status == 23
    assert len(kinds) == 12
    assert result.leaked == dict.fromkeys(kinds, 1)
    for leak in result.direct:
        line = shop.line("// " + leak["kind"])
        assert leak["stack"] == [
            {"function": "main", "file": "program.c", "line": line, "module": "program"}
        ]
    fixed = shop.run([program, "fixed"])
    assert (fixed.status, fixed.report["leaks"]) == (0, [])
    assert fixed.last_line.startswith("decoygpu: PASS")


def test_the_contracts_members(shop):
    program = shop.opencl(
        "for (int i = 0; i < 2; i++) BUFFER(64);\nclReleaseMemObject(BUFFER(64));"
    )
    report = shop.run(program).report
    assert (report["schema"], report["verdict"]) == (1, "fail")
    assert report["exit"] == {"code": 0, "signal": None}
    assert report["counts"]["cl.buffer"] == {
        "created": 3,
        "destroyed": 1,
        "live": 2,
        "peak_live": 3,
        "live_bytes": 128,
        "peak_bytes": 192,
    }
    assert report["misuse"] == report["faults"] == report["unsupported"] == []
    buffers, context = report["leaks"]
    assert (buffers["count"], buffers["bytes"], buffers["process"]) == (2, 128, "./program")
    assert [(entry["id"], entry["bytes"]) for entry in buffers["objects"]] == [(3, 64), (4, 64)]
    assert (context["kind"], context["direct"]) == ("cl.context", False)
    assert context["held_by"] == [buffers["id"]]


def test_a_parent_that_two_views_hold_counts_once(shop):
    result = shop.run(
        shop.opencl("""
        cl_mem parent = BUFFER(MIB);
        clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 8}, NULL);
        clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 8}, NULL);
        clReleaseMemObject(parent);""")
    )
    assert result.leaked == {"cl.sub_buffer": 2}
    assert [leak["held_bytes"] for leak in result.direct] == [MIB, 0]


def test_an_event_holds_its_queue_and_context(shop):
    result = shop.run(shop.opencl("cl_event e; clEnqueueMarker(queue, &e);"))
    assert "LEAK  1 cl.event, keeping 1 cl.queue and 1 cl.context alive\n" in result.text
    assert result.text.count("LEAK") == 1


@pytest.mark.fast
def test_retains_and_releases_have_their_stacks(shop):
    result = shop.run(
        shop.opencl(
            "cl_mem b = BUFFER(8); for (int i = 0; i < 3; i++) wrap(b); unwrap(b);",
            "void wrap(cl_mem b) { clRetainMemObject(b); }\n"
            "void unwrap(cl_mem b) { clReleaseMemObject(b); }",
        )
    )
    (leak,) = result.direct
    assert [(step["change"], functions(step)) for step in leak["history"]] == [
        (3, ["wrap", "main"]),
        (-1, ["unwrap", "main"]),
    ]
    assert leak["objects"][0]["references"] == 3
    assert "references: +1 created, +3 wrap (program.c:2), -1 unwrap (program.c:3)" in result.text


def test_a_leak_and_a_double_release_do_not_cancel(shop):
    result = shop.run(
        shop.opencl(
            "BUFFER(8); cl_mem b = BUFFER(8); clReleaseMemObject(b); clReleaseMemObject(b);"
        )
    )
    assert result.leaked == {"cl.buffer": 1}
    assert result.misused == [("double-release", "clReleaseMemObject")]


def test_threads_give_exact_counts(shop):
    result = shop.run(
        shop.opencl(
            """pthread_t threads[16];
            for (int i = 0; i < 16; i++) pthread_create(&threads[i], NULL, work, NULL);
            for (int i = 0; i < 16; i++) pthread_join(threads[i], NULL);""",
            """void *work(void *unused) {
                for (int i = 0; i < 5000; i++) {
                    cl_mem b = clCreateBuffer(context, 0, 16, NULL, NULL);
                    if (i % 500 == 0) touch(b);
                    if (i % 100) clReleaseMemObject(b);
                }
                return NULL;
            }""",
        )
    )
    (leak,) = result.direct
    assert (leak["count"], leak["bytes"], functions(leak)) == (800, 12800, ["work"])
    assert result.report["counts"]["cl.buffer"]["created"] == 80000


def test_a_callback_that_is_still_due_at_exit_makes_its_release(shop):
    program = shop.opencl(
        """cl_mem b = BUFFER(4); cl_kernel k = new_kernel(); cl_event e;
        clSetKernelArg(k, 0, sizeof b, &b);
        clEnqueueTask(queue, k, 0, NULL, &e);
        clSetEventCallback(e, CL_COMPLETE, done, b);
        clReleaseKernel(k);""",
        """void done(cl_event e, cl_int status, void *b) {
            usleep(50000); clReleaseEvent(e); clReleaseMemObject(b); }""",
    )
    result = shop.run(program, env={"POCL_KERNEL_CACHE": "0"})
    assert result.status == 0, result.text


def test_twenty_runs_give_the_same_bytes(shop):
    program = shop.opencl(
        EVERY_KIND + "clReleaseEvent(e); clReleaseEvent(e); if (!fork()) _exit(0); wait(NULL);",
        EVERY_KIND_NEEDS,
    )
    reports = set()
    for _ in range(20):
        shop.run(["sh", "-c", f"{program}; {program}"], "--fail", "clRelease*,probability=0.9")
        reports.add((shop.folder / "report.json").read_bytes())
    (report,) = reports
    assert b'"occurrence": 2' in report
    assert str(shop.folder).encode() not in report


def test_a_long_report_is_cut_in_text_and_whole_in_json(shop):
    result = shop.run(shop.opencl("\n".join(f"BUFFER({size});" for size in range(1, 51))))
    assert [leak["bytes"] for leak in result.direct] == list(range(50, 0, -1))
    assert result.text.count("LEAK") == 20
    assert "30 more" in result.text
    assert result.last_line == "decoygpu: FAIL: 50 leaked objects"
