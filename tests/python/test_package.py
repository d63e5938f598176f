"""The package in python/ and its pytest plugin, installed with pip, with real clients."""

import re
import shutil
import subprocess

import pytest
from cuda_tools import fetched
from harness import SOURCE, copy_example


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    shutil.copytree(SOURCE / "python", folder / "source", copy_function=shutil.copyfile)
    (folder / "source").chmod(0o755)
    install = [fetched("clients/bin/python"), "-m", "pip", "install", "-q", "--no-build-isolation"]
    subprocess.run([*install, "--target", folder / "site", folder / "source"], check=True)
    assert (folder / "site/decoygpu/py.typed").exists()
    return folder / "site"


@pytest.fixture
def python(installed, site):
    installed.environment["PYTHONPATH"] = str(site)
    installed.environment["XDG_CACHE_HOME"] = str(installed.folder / "cache")
    return installed


def pytest_on(shop, source, *flags, runner=(), **options):
    if source:
        shop.source = source
        shop.write("test_it.py", source)
    command = [*runner, fetched("clients/bin/python"), "-m", "pytest", "-q", "-rfE", *flags]
    return shop.execute(*command, **options)


def failed(result):
    return sorted(re.findall(r"^(?:FAILED|ERROR) \S+?::(\S+)", result.out, re.M))


OPENCL = """
import pyopencl as cl, pyopencl.array, pyopencl.tools, numpy, pytest, decoygpu
kept = []
def buffer(context): return cl.Buffer(context, cl.mem_flags.READ_WRITE, 64)
@pytest.fixture(scope="session")
def context(): return cl.Context(dev_type=cl.device_type.GPU)
"""


@pytest.mark.parametrize("flags", [(), ("-n2",)])
def test_the_500th_of_1000_fails_alone(python, flags):
    source = f"""{OPENCL}
@pytest.mark.parametrize("turn", range(1000))
def test_many(context, turn):
    made = buffer(context)  # leaked
    if turn == 499: kept.append(made)
"""
    result = pytest_on(python, source, "--decoygpu", *flags)
    assert (result.status, failed(result)) == (1, ["test_many[499]"])
    assert "1 failed, 999 passed" in result.out
    assert f"test_it.py:{python.line('# leaked')}" in result.out


def test_what_is_and_is_not_blamed_on_a_test(python):
    source = f"""{OPENCL}
@pytest.fixture(scope="module")
def shared(context): return buffer(context)
@pytest.fixture
def own(context): return buffer(context)
@pytest.fixture
def careless(context): kept.append(buffer(context))
@pytest.fixture(scope="module")
def pool(context): return cl.tools.MemoryPool(cl.tools.ImmediateAllocator(cl.CommandQueue(context)))
cache = []
decoygpu.register_flush(cache.clear)

def test_fixtures(own, request): request.getfixturevalue("shared")
def test_cycle(context): cycle = [buffer(context)]; cycle.append(cycle)
def test_hook(context): cache.append(buffer(context))
def test_kernel_caches(context):
    assert cl.array.sum(cl.array.zeros(cl.CommandQueue(context), 8, numpy.int32) + 1).get() == 8
def test_pool(pool): pool.allocate(64)
def test_bad_block_from_a_pool(pool): kept.append(pool.allocate(64))
def test_bad_fixture(careless): pass
def test_bad_retain(context): kept.append(cl.Context.from_int_ptr(context.int_ptr))
def test_bad_idle_fault(gpu_fault): gpu_fault("clFinish")
def test_bad_assertion(context): made = buffer(context); assert not made
@pytest.mark.gpu_leaks_allowed
def test_allowed(context): kept.append(buffer(context))
@pytest.mark.xfail
def test_expected(context): kept.append(buffer(context))
def test_suppressed(context): kept.append(buffer(context))
def test_block(context):
    with pytest.raises(decoygpu.LeakError, match="1 cl.buffer"), decoygpu.no_leaks():
        made = buffer(context)
class TestClass:
    def test_attribute(self, context): self.made = buffer(context)
def test_limit(context, gpu_memory_limit):
    gpu_memory_limit(decoygpu.memory().used + 64)
    first = buffer(context)
    pytest.raises(cl.Error, buffer, context)
def test_limit_is_gone(): assert decoygpu.memory().limit == 4 << 30
"""
    python.write(
        "pytest.ini", "[pytest]\ndecoygpu = true\ndecoygpu_suppress = leak:test_suppressed"
    )
    result = pytest_on(python, source)
    assert failed(result) == sorted(re.findall(r"test_bad\w+", source))
    assert "1 xfailed" in result.out


@pytest.mark.parametrize("flags", [(), ("-n2",)])
def test_a_wider_fixture_answers_for_its_own_leak(python, flags):
    source = f"""{OPENCL}
@pytest.fixture(scope="module")
def careless(context): kept.append(buffer(context))
def test_it(careless): pass
"""
    result = pytest_on(python, source, "--decoygpu", *flags)
    assert (result.status, failed(result)) == (1, [])
    assert "left by the module fixture careless" in result.out
    assert "fixture context" not in result.out


def test_a_skip_hides_no_leak_and_makes_none(python):
    source = f"""{OPENCL}
import unittest
@pytest.fixture
def careless(context): kept.append(buffer(context)); pytest.skip()
@pytest.fixture
def careful(context): made = buffer(context); pytest.skip()

def test_bad_skip(context): kept.append(buffer(context)); pytest.skip()
def test_bad_fixture(careless): pass
def test_bad_after_a_subtest(context, subtests):
    with subtests.test(): pytest.skip()
    kept.append(buffer(context))
def test_bad_after_an_xfailed_subtest(context, subtests):
    with subtests.test(): pytest.xfail()
    kept.append(buffer(context))
def test_variable(context): made = buffer(context); locals(); pytest.skip()
def test_fixture(careful): pass
def test_idle_fault(gpu_fault): gpu_fault("clFinish"); pytest.skip()
def test_subtest(context, subtests):
    made = buffer(context)
    with subtests.test(): pytest.skip()
class Case(unittest.TestCase):
    def setUp(self): self.context = cl.Context(dev_type=cl.device_type.GPU)
    def test_attribute(self): self.skipTest("no")
    def test_bad_case(self): kept.append(self.context); self.skipTest("no")
"""
    keeps_exceptions = """
def pytest_runtest_makereport(item, call):
    if call.excinfo and item.name == "test_variable": item.exception = call.excinfo
"""
    python.write("conftest.py", keeps_exceptions)
    result = pytest_on(python, source, "--decoygpu")
    names = sorted(name.removeprefix("Case::") for name in failed(result))
    assert names == sorted(re.findall(r"test_bad\w+", source)), result.out


@pytest.mark.parametrize(("last", "letter"), [("test_xfail", "x"), ("test_logging", ".")])
def test_what_pytest_keeps_is_no_leak(python, last, letter):
    source = f"""{OPENCL}
import logging
def logged(context):
    made = buffer(context)
    yield made
    logging.warning("closing %s", made)
@pytest.fixture
def own(context): yield from logged(context)
@pytest.fixture(scope="module")
def shared(context): yield from logged(context)
def test_first(own, shared, caplog): logging.warning("%s", own)
@pytest.mark.xfail
def test_xfail(own, shared): assert False
def test_logging(own, shared): pass
"""
    result = pytest_on(python, source, "--decoygpu", "-k", f"test_first or {last}")
    assert (result.status, result.out.split()[0]) == (0, f".{letter}"), result.out


@pytest.mark.parametrize("flags", [(), ("-n1",)])
def test_reruns(python, flags):
    source = f"""{OPENCL}
pytestmark = pytest.mark.flaky(reruns=2)
tries = []
def test_bad_once(context):
    if not kept: kept.append(buffer(context))
def test_bad_when_it_passes(context):
    tries.append(0); assert len(tries) > 1
    kept.append(buffer(context))
def test_flaky(context):
    made = buffer(context)
    tries.append(1); assert tries.count(1) > 1
"""
    result = pytest_on(python, source, "--decoygpu", *flags)
    assert failed(result) == ["test_bad_once", "test_bad_when_it_passes"], result.out
    assert "2 failed, 1 passed, 5 rerun" in result.out


def test_other_plugins_hooks(python):
    hooks = """
import pytest
from _pytest.runner import runtestprotocol
items = {}
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    yield
    items[item.nodeid] = item
    assert item.funcargs["own"].size == 64
def pytest_runtest_logreport(report):
    assert items[report.nodeid].funcargs["tmp_path"].name
def pytest_runtest_protocol(item, nextitem):
    if "logs_as_it_goes" in item.name: return bool(runtestprotocol(item, nextitem=nextitem))
"""
    source = f"""{OPENCL}
@pytest.fixture
def own(context, tmp_path): return buffer(context)
def test_good(own): pass
def test_bad(own): kept.append(own)
def test_bad_logs_as_it_goes(own): kept.append(own)
"""
    python.write("deeper/conftest.py", hooks)
    python.write("deeper/test_it.py", source)
    result = pytest_on(python, "", "--decoygpu")
    assert failed(result) == ["test_bad", "test_bad_logs_as_it_goes"], result.out
    assert "1 failed, 2 passed, 1 error" in result.out


def test_it_is_off_until_asked_for_and_on_under_the_runner(python):
    source = (
        "import sys\ndef test_it(): assert 'libdecoygpu.so' not in open('/proc/self/maps').read()"
    )
    assert pytest_on(python, source).status == 0
    source = f"{OPENCL}\ndef test_it(context): kept.append(buffer(context))"
    assert failed(pytest_on(python, source, runner=("decoygpu", "run"))) == ["test_it"]


def test_another_driver_fails_the_test(python):
    python.write("vendors/pocl.icd", "libpocl.so.2\n")
    source = "import pyopencl\ndef test_it(): pyopencl.Context(dev_type=pyopencl.device_type.CPU)"
    vendors = {"OCL_ICD_VENDORS": str(python.folder / "vendors")}
    result = pytest_on(python, source, "--decoygpu", env=vendors)
    assert failed(result) == ["test_it"]
    assert "going to another driver" in result.out


def test_a_missing_library_is_explained(python):
    result = pytest_on(python, "", "--decoygpu", env={"DECOYGPU_LIBRARY": "/missing.so"})
    assert result.status == 4
    assert "set DECOYGPU_LIBRARY" in result.text


def test_numba(python):
    source = """
from numba import cuda
import numpy, pytest
kept = []
@cuda.jit
def fill(out): out[cuda.grid(1)] = 7
def test_deferred_frees(): cuda.to_device(numpy.arange(8)); cuda.stream(); cuda.pinned_array(8)
def test_kernel(): fill[1, 8](cuda.device_array(8))
def test_bad(): kept.append(cuda.device_array(8))  # leaked
def test_fault(gpu_fault):
    gpu_fault("cuMemAlloc")
    with pytest.raises(Exception, match="OUT_OF_MEMORY"): cuda.device_array(8)
"""
    python.write("conftest.py", "import decoygpu\ndecoygpu.load_scenario('skip.yaml')")
    python.write("skip.yaml", "kernels: skip")
    result = pytest_on(python, source, "--decoygpu")
    assert failed(result) == ["test_bad"], result.out
    assert f"test_it.py:{python.line('# leaked')}" in result.out


def test_cupy_under_the_runner(python):
    source = """
import cupy
kept = []
def test_pool(): cupy.asarray([1, 2]) + 1
def test_bad(): kept.append(cupy.empty(2))
"""
    result = pytest_on(python, source, runner=("decoygpu", "run", "--kernels=skip"))
    assert failed(result) == ["test_bad"], result.out


@pytest.mark.optional
def test_pytorch(python):
    script = """import decoygpu, torch
with decoygpu.no_leaks(): torch.empty(8, device="cuda")
with decoygpu.no_leaks(): kept = torch.empty(8, device="cuda")"""
    result = python.execute("decoygpu", "run", fetched("torch/bin/python"), "-c", script)
    assert re.search(r"line 3, in <module>.*LeakError", result.text, re.S)


def test_the_example(python):
    copy_example(python, "pytest")
    assert pytest_on(python, "").status == 0
    module = python.folder / "tiles.py"
    module.write_text(re.sub(r".*without this line.*\n", "", module.read_text()))
    assert len(failed(pytest_on(python, ""))) == 2
