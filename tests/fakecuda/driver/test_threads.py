"""No call waits for another thread's kernel or build, and nothing that ends a call can hang."""

import pytest
from cuda_tools import headers, link, toolkit

HELPERS = '#include "cuda_threads.h"\n'
BESIDE = """
static void *beside(void *unused) { await(flags); %s; return NULL; }
"""
WITH_BUSY_KERNEL = """
    pthread_t thread;
    load();
    cudaMalloc(&p, 4);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    launch("bump", p, 0);
    pthread_create(&thread, NULL, beside, NULL);
    say(launch("busy", flags, 0));
    pthread_join(thread, NULL);
    say(read_number(p));
    cudaStreamDestroy(stream);
    cudaFree(p);
    unload();
"""


def run(cuda, body, before="", *flags, **options):
    return cuda.run(cuda.c(body, HELPERS + before), "--timeout=60", *flags, **options)


def test_calls_return_while_another_threads_kernel_runs(cuda):
    calls = """
        int version, number;
        int error = cuDriverGetVersion(&version) | cudaMalloc(&q, 4) | cudaEventCreate(&event);
        error |= cudaMemsetAsync(q, 1, 4, stream) | cudaEventRecord(event, stream);
        error |= cudaMemcpyAsync(&number, q, 4, cudaMemcpyDefault, stream);
        error |= cudaEventSynchronize(event) | cudaFreeAsync(q, stream) | cudaEventDestroy(event);
        error |= launch("bump", p, stream);
        say(error), say(number), say(cudaStreamQuery(0));
        flags[1] = 1;
        cudaStreamSynchronize(stream)"""
    result = run(cuda, WITH_BUSY_KERNEL, BESIDE % calls)
    assert (result.status, result.said) == (0, [0, 0x01010101, 600, 0, 2]), result.text


def test_work_on_the_same_stream_follows_another_threads_kernel(cuda):
    calls = """
        cudaMemsetAsync((int *)flags + 3, 7, 1, 0);
        launch("bump", p, 0);
        say(flags[3]);
        flags[1] = 1;
        cudaStreamSynchronize(0);
        if (flags[3] != 7) abort()"""
    result = run(cuda, WITH_BUSY_KERNEL, BESIDE % calls)
    assert (result.status, result.said) == (0, [0, 0, 2]), result.text


def test_memory_stays_under_a_kernel_when_another_thread_frees_it(cuda):
    body = """
        pthread_t thread;
        load();
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaMallocAsync(&p, 64 * MIB, stream);
        pthread_create(&thread, NULL, freeing, NULL);
        launch("busy", p, 0);
    """
    freeing = """
        static void *freeing(void *unused) {
            for (int started = 0; !started; usleep(100))
                cudaMemcpyAsync(&started, p, 4, cudaMemcpyDefault, stream);
            say(cudaFreeAsync(p, stream));
            usleep(50000);
            _exit(0);
        }"""
    result = run(cuda, body, freeing)
    assert (result.said, result.report["crashes"]) == ([0], []), result.text


def test_exit_waits_for_the_fault_of_a_launch_that_returned_early(cuda):
    calls = 'say(launch("bump", NULL, stream)); flags[1] = 1'
    body = """
        pthread_t thread;
        load();
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        pthread_create(&thread, NULL, beside, NULL);
        launch("busy", flags, 0);
        pthread_join(thread, NULL);
    """
    result = run(cuda, body, BESIDE % calls)
    assert (result.said, result.misused) == ([0], [("out-of-bounds", "cudaLaunchKernel")])


@pytest.mark.parametrize(
    "constructor",
    [
        "cudaMalloc(&q, 4); say(read_number(q) + 1); cudaFree(q)",
        'load(); launch("bump", flags, 0); cudaDeviceSynchronize(); say(*flags); unload()',
    ],
    ids=["copies", "launches"],
)
def test_a_plugin_uses_cuda_in_its_constructor_beside_a_first_launch(cuda, constructor):
    plugin = (
        f"{HELPERS}extern volatile int is_loading;\n__attribute__((constructor))\n"
        f"static void start(void) {{ is_loading = 1; usleep(100000); {constructor}; }}"
    )
    runtime = toolkit() / "lib/libcudart.so.13"
    flags = ["-shared", "-fPIC", *headers(), runtime, *link("libcuda.so.1")]
    cuda.compile(plugin, "plugin.so", flags=flags)
    before = """
        volatile int is_loading;
        static void *open_plugin(void *unused) { return dlopen("./plugin.so", RTLD_NOW); }"""
    body = """
        pthread_t thread;
        load();
        pthread_create(&thread, NULL, open_plugin, NULL);
        await(&is_loading);
        launch("bump", flags, 0);
        pthread_join(thread, NULL);
        cudaDeviceSynchronize();
        say(*flags);
        unload();
    """
    result = cuda.run(cuda.c(body, HELPERS + before, ["-rdynamic"]), "--timeout=60")
    assert (result.status, result.said) == (0, [1, 1]), result.text


@pytest.mark.parametrize(
    "loop",
    [
        "read_number(p)",
        'launch("bump", p, 0)',
        'launch("busy", flags, 0)',
        "cudaLaunchHostFunc(0, hold, (int *)flags + 1), cudaStreamSynchronize(0)",
    ],
    ids=["copies", "launches", "kernel", "wait"],
)
def test_a_signal_handler_cleans_up_and_exits(cuda, loop):
    before = """
        static void end(int number) {
            flags[1] = 1;
            say(cudaDeviceSynchronize() | cudaFree(p));
            unload();
            exit(0);
        }"""
    body = f"""
        signal(SIGALRM, end);
        load();
        cudaMalloc(&p, 4);
        flags[1] = 1, launch("busy", flags, 0), launch("bump", p, 0), flags[1] = 0;
        ualarm(20000, 0);
        for (;;) {loop};
    """
    program = cuda.c(body, HELPERS + before)
    result = cuda.run(["sh", "-c", f"for i in 1 2 3 4 5; do {program}; done"], "--timeout=60")
    assert (result.status, result.said) == (0, [0] * 5), result.text


def test_a_thread_is_cancelled_only_after_its_wait(cuda):
    before = """
        static void *waiting(void *unused) {
            flags[0] = 1;
            say(cudaStreamSynchronize(0) + 1);
            for (;;) pause();
        }"""
    body = """
        pthread_t thread;
        load();
        cudaLaunchHostFunc(0, hold, (int *)flags + 1);
        pthread_create(&thread, NULL, waiting, NULL);
        await(flags);
        usleep(10000);
        pthread_cancel(thread);
        usleep(10000);
        flags[1] = 1;
        pthread_join(thread, &q);
        fprintf(stderr, "%d %d\\n", q == PTHREAD_CANCELED, cudaStreamSynchronize(0));
        unload();
    """
    result = run(cuda, body, before)
    assert (result.status, result.text.splitlines()[0]) == (0, "1 0"), result.text


@pytest.mark.unsanitized
def test_a_first_launch_from_a_small_stack(cuda):
    body = """
        pthread_attr_t small;
        pthread_t thread;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 32 << 10);
        pthread_create(&thread, &small, first, NULL);
        pthread_join(thread, NULL);
    """
    first = """
        static void *first(void *unused) {
            load(), launch("bump", flags, 0), say(*flags), unload();
            return NULL;
        }"""
    result = run(cuda, body, first, env={"POCL_CACHE_DIR": "cache"})
    assert (result.status, result.said) == (0, [1]), result.text


def test_queued_work_goes_on_while_a_host_function_holds_another_stream(cuda):
    body = """
        cudaStream_t held;
        load();
        cudaStreamCreate(&held), cudaStreamCreate(&stream);
        cudaLaunchHostFunc(held, hold, (int *)flags + 1);
        cuStreamWaitValue32(stream, (CUdeviceptr)flags, 1, CU_STREAM_WAIT_VALUE_EQ);
        launch("bump", flags + 1, stream);
        usleep(10000);
        flags[0] = 1;
        say(cudaDeviceSynchronize());
        cudaStreamDestroy(held), cudaStreamDestroy(stream);
        unload();
    """
    result = run(cuda, body)
    assert (result.status, result.said) == (0, [0]), result.text


def test_calls_do_not_walk_the_queue_of_a_held_stream(cuda):
    """A walk in each call would take hours."""
    body = """
        cudaStream_t held;
        load();
        cudaStreamCreate(&held), cudaStreamCreate(&stream), cudaEventCreate(&event);
        cudaLaunchHostFunc(held, hold, (int *)flags + 1);
        for (int i = 0; i < 150000; i++) {
            cudaMemsetAsync((int *)flags + 2, i, 1, held), cudaEventRecord(event, held);
            cudaMemsetAsync((int *)flags + 3, i, 1, stream);
            if (cudaEventQuery(event) != 600 || cudaStreamSynchronize(stream)) abort();
        }
        say(flags[2]), say(flags[3]);
        flags[1] = 1;
        cudaStreamSynchronize(0);
        say(flags[2]);
        cudaStreamDestroy(held), cudaStreamDestroy(stream), cudaEventDestroy(event);
        unload();
    """
    result = run(cuda, body)
    assert (result.status, result.said) == (0, [0, 149999 % 256, 149999 % 256]), result.text


@pytest.mark.parametrize("frees", [True, False], ids=["frees", "freed-on-launch"])
def test_a_graph_that_allocates_is_launched_again_while_it_is_queued(cuda, frees):
    body = f"""
        cudaStream_t other;
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        load();
        cudaStreamCreate(&stream), cudaStreamCreate(&other);
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
        cudaMallocAsync(&p, 4, stream);
        cudaMemcpyAsync(p, (int *)flags, 4, cudaMemcpyDefault, stream);
        launch("bump", p, stream);
        cudaMemcpyAsync((int *)flags, p, 4, cudaMemcpyDefault, stream);
        if ({int(frees)}) cudaFreeAsync(p, stream);
        cudaStreamEndCapture(stream, &graph);
        cudaGraphInstantiate(&executable, graph, {int(not frees)});
        cudaLaunchHostFunc(stream, hold, (int *)flags + 1);
        say(cudaGraphLaunch(executable, stream) | cudaGraphLaunch(executable, stream) |
            cudaGraphLaunch(executable, other));
        say(*flags);
        flags[1] = 1;
        say(cudaStreamSynchronize(other)), say(*flags);
        if (!{int(frees)}) cudaFree(p);
        cudaGraphExecDestroy(executable), cudaGraphDestroy(graph);
        cudaStreamDestroy(stream), cudaStreamDestroy(other);
        unload();
    """
    result = run(cuda, body)
    assert (result.status, result.said) == (0, [0, 0, 0, 3]), result.text
