"""Checks each test, and each fixture that outlives a test, for leaks."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import pytest

from decoygpu._library import NOW, DecoygpuError, call
from decoygpu._references import drop_leftovers, drop_test, note_case
from decoygpu._reports import Attempt, Reporter, Wrapper
from decoygpu.caches import flush_caches
from decoygpu.counts import live_count
from decoygpu.leaks import findings_in

# The spans of a test's earlier attempts that leaked.
LEAKY_SPANS = pytest.StashKey[list[int]]()


class Checker:
    def __init__(self) -> None:
        self.marks: list[int] = []  # the test's own work lies between each pair
        self.fixtures: list[tuple[str, list[int]]] = []
        self.fixture_failures: list[str] = []
        self.fixture_depth = 0
        self.is_flushed = False

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Every conftest.py has been loaded by now."""
        if not session.config.pluginmanager.has_plugin("decoygpu-reporter"):
            session.config.pluginmanager.register(Reporter(self._judge), "decoygpu-reporter")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Wrapper:
        if self.marks:  # a plugin starts the test again, with no report of its teardown
            self._end_test()
        if not self.is_flushed:
            drop_leftovers(item.config)
            flush_caches()
        self.marks = [call("begin_test")]
        call("push_scope", item.name)
        yield
        note_case(item)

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

    def _end_test(self) -> str:
        """Says which faults never fired."""
        self.marks, self.is_flushed = [], False
        call("pop_scope")
        try:
            call("end_test")
        except DecoygpuError as error:
            return str(error)
        return ""

    def _judge(self, item: pytest.Item, attempt: Attempt) -> str:
        if not self.marks:
            return ""
        marks = [*item.stash.get(LEAKY_SPANS, []), *self.marks]
        idle_faults = self._end_test()
        if attempt.has_failed:  # it never came to its own cleanup
            return ""
        problems = [] if attempt.is_skipped else [idle_faults]
        if not item.get_closest_marker("gpu_leaks_allowed"):
            self.is_flushed = True
            findings = _findings_or_error([*marks, NOW], lambda: drop_test(item, attempt.skips))
            if findings:  # a rerun that leaks no more must not pass
                item.stash[LEAKY_SPANS] = [*marks, call("mark")]
            problems.append(findings)
        return "\n".join(filter(None, problems))

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.testsfailed:  # their tracebacks keep fixtures alive
            return
        every_span = [taken for _, marks in self.fixtures for taken in marks]
        if every_span and _findings_or_error(every_span, lambda: drop_leftovers(session.config)):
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


def _findings_or_error(marks: list[int], let_go: Callable[[], None] = lambda: None) -> str:
    try:
        return findings_in(marks, let_go)
    except DecoygpuError as error:
        return str(error)
