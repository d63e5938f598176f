import os

import pytest
from cuda_tools import CudaWorkshop
from harness import Workshop


@pytest.fixture
def shop(tmp_path):
    workshop = Workshop(tmp_path)
    yield workshop
    assert not list(workshop.temporary.glob("decoygpu-*")), "a run left its folder behind"


@pytest.fixture
def cuda(shop):
    return CudaWorkshop(shop)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI must run every test: {report.longrepr}"
