import os
import subprocess

import pytest
from cuda_tools import CudaWorkshop
from harness import BUILD, SANITIZER_RUNTIME, Workshop


@pytest.fixture
def shop(tmp_path):
    workshop = Workshop(tmp_path)
    yield workshop
    assert not list(workshop.temporary.glob("decoygpu-*")), "a run left its folder behind"


@pytest.fixture
def cuda(shop):
    return CudaWorkshop(shop)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installed copy, away from where it was configured to be."""
    stage = tmp_path_factory.mktemp("installed")
    subprocess.run(["make", "-s", "-C", BUILD, "install", f"DESTDIR={stage}"], check=True)
    (command,) = stage.rglob("bin/decoygpu")
    return command.parent.parent


@pytest.fixture
def installed(shop, prefix):
    """A workshop that finds that copy, as a user's shell would."""
    (description,) = prefix.rglob("decoygpu.pc")
    shop.environment["PKG_CONFIG_PATH"] = str(description.parent)
    shop.environment["PATH"] = f"{prefix / 'bin'}:{os.environ['PATH']}"
    shop.environment.pop("OCL_ICD_VENDORS", None)
    return shop


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("fast") and "cuda" in item.fixturenames:
            raise pytest.UsageError(f"{item.nodeid} is marked fast, but needs the CUDA toolkit")
        if SANITIZER_RUNTIME and item.get_closest_marker("unsanitized"):
            item.add_marker(pytest.mark.optional)
            item.add_marker(pytest.mark.skip("cannot work in a build with a sanitizer"))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("optional"):
        report.outcome = "failed"
        report.longrepr = f"CI must run every test: {report.longrepr}"
