"""Checks each test, and each fixture that outlives a test, for leaks."""

from __future__ import annotations

import contextlib
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from decoygpu._library import NOW, DecoygpuError, call
from decoygpu.caches import flush_caches
from decoygpu.counts import live_count
from decoygpu.leaks import findings_in

Wrapper = Generator[None, Any, None]


class Checker:
    def __init__(self) -> None:
        self.marks: list[int] = []  # the test's own work lies between each pair
        self.fixtures: list[tuple[str, list[int]]] = []
        self.fixture_failures: list[str] = []
        self.fixture_depth = 0
        self.is_flushed = False
        self.ran_through = True

    def _flush(self) -> None:
        if not self.is_flushed:
            flush_caches()
        self.is_flushed = True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Wrapper:
        self._flush()
        self.marks = [call("begin_test")]
        self.ran_through = True
        call("push_scope", item.name)
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function" or self.fixture_depth or not self.marks:
            yield
            return
        start = call("mark")
        self.fixture_depth += 1
        yield
        self.fixture_depth -= 1
        with contextlib.suppress(DecoygpuError):  # the test's own check will say it
            if live_count():
                flush_caches()
        end = call("mark")
        self.marks += [start, end]
        self.fixtures.append((f"{fixturedef.scope} fixture {fixturedef.argname}", [start, end]))

    def _judge(self, item: pytest.Item) -> str:
        marks, self.marks = [*self.marks, NOW], []
        call("pop_scope")
        problems = []
        try:
            call("end_test")
        except DecoygpuError as error:
            problems.append(str(error))
        # A failure's traceback keeps the test's variables alive.
        self.is_flushed = self.ran_through and not item.get_closest_marker("gpu_leaks_allowed")
        if self.is_flushed:
            _let_go(item)
            problems.append(_findings_or_error(marks))
        return "\n".join(filter(None, problems)) if self.ran_through else ""

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Wrapper:
        report = (yield).get_result()
        self.ran_through &= report.passed
        problem = self._judge(item) if report.when == "teardown" and self.marks else ""
        if problem:
            report.outcome, report.longrepr = "failed", f"decoygpu:\n{problem}"
            report.is_gpu_leak = True

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        """Makes a leak the test's failure. Under a plugin with its own protocol, it stays an error
        in the teardown."""
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        reports = runtestprotocol(item, log=False, nextitem=nextitem)
        *_, before, teardown = reports
        if getattr(teardown, "is_gpu_leak", False):
            is_expected = hasattr(before, "wasxfail")
            before.outcome = "skipped" if is_expected else "failed"
            before.longrepr = teardown.longrepr
            teardown.outcome, teardown.longrepr = "passed", None
        for report in reports:
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.testsfailed:  # their tracebacks keep fixtures alive
            return
        every_span = [taken for _, marks in self.fixtures for taken in marks]
        if every_span and _findings_or_error(every_span):
            for name, marks in self.fixtures:
                if findings := _findings_or_error(marks):
                    self.fixture_failures.append(f"left by the {name}:\n{findings}")
        getattr(session.config, "workeroutput", {})["decoygpu"] = self.fixture_failures
        if self.fixture_failures and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """From pytest-xdist."""
        self.fixture_failures += getattr(node, "workeroutput", {}).get("decoygpu", [])

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for failure in dict.fromkeys(self.fixture_failures):
            terminalreporter.section("decoygpu", red=True)
            terminalreporter.line(failure)


def _findings_or_error(marks: list[int]) -> str:
    try:
        return findings_in(marks)
    except DecoygpuError as error:
        return str(error)


def _let_go(item: pytest.Item) -> None:
    """pytest holds the fixtures' values and the test's instance a little longer."""
    getattr(item, "funcargs", {}).clear()
    instance = getattr(getattr(item, "_obj", None), "__self__", None)
    if instance is not None and not hasattr(instance, "_testMethodName"):
        getattr(instance, "__dict__", {}).clear()
