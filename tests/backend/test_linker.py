"""A plugin's constructor holds the dynamic linker's lock, which pocl needs too."""

import pytest

COMMON = """#include <semaphore.h>
static int launch(void) {
    cl_kernel kernel = new_kernel(); cl_mem buffer = BUFFER(4); size_t one = 1;
    cl_event event; cl_int status = CL_QUEUED; int value = 0;
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, &event);
    WAIT;
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, &value, 0, NULL, NULL);
    clReleaseEvent(event); clReleaseMemObject(buffer); clReleaseKernel(kernel);
    return value;
}"""
PLUGIN = """#include "opencl_prelude.h"
%s
void in_constructor(void);
__attribute__((%s)) static void run(void) { in_constructor(); start(); say(launch()); stop(); }
"""
POLL = "while (status > 0) clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, 0)"


def build(shop, body, before, wait="", when="constructor"):
    common = f"#define WAIT {wait}\n{COMMON}"
    shop.compile(PLUGIN % (common, when), "plugin.so", flags=["-shared", "-fPIC", "-lOpenCL"])
    return shop.opencl(body, f"{common}\n{before}", flags=["-rdynamic", "-ldl"])


@pytest.mark.parametrize(
    ("wait", "when"),
    [("", "constructor"), ("clFinish(queue)", "destructor"), (POLL, "constructor")],
    ids=["read", "finish", "poll"],
)
def test_a_plugin_runs_a_kernel_while_it_is_loaded_or_unloaded(shop, wait, when):
    body = 'dlclose(dlopen("./plugin.so", RTLD_NOW));'
    program = build(shop, body, "void in_constructor(void) {}", wait, when)
    result = shop.run(program, "--timeout=30")
    assert (result.status, result.said) == (0, [7]), result.text


@pytest.mark.parametrize("done_before", ["", "touch(buffer);", "clReleaseKernel(new_kernel());"])
def test_a_constructor_calls_while_another_thread_waits_for_the_linker(shop, done_before):
    """That thread is then in pocl's start, in a build, or in a first launch."""
    program = build(
        shop,
        f"""pthread_t thread; cl_mem buffer = BUFFER(4); sem_init(&entered, 0, 0); {done_before}
        pthread_create(&thread, NULL, load, NULL); sem_wait(&entered);
        say(launch()); pthread_join(thread, NULL); clReleaseMemObject(buffer);""",
        """static sem_t entered;
        void in_constructor(void) { sem_post(&entered); usleep(300000); }
        static void *load(void *unused) { return dlopen("./plugin.so", RTLD_NOW); }""",
    )
    result = shop.run(program, "--timeout=30")
    assert (result.status, result.said) == (0, [7, 7]), result.text
