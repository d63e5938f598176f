"""Follows a test's reports, and puts the result of its check in them."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

import pytest
from _pytest import runner

Wrapper = Generator[None, Any, None]


@dataclass
class Attempt:
    """One run of a test, which a plugin may repeat."""

    # The call's, or the setup's if there was no call. Those of subtests come before it.
    report: Any = None
    is_logged: bool = False
    has_failure: bool = False
    skips: list[BaseException] = field(default_factory=list)

    @property
    def is_skipped(self) -> bool:
        return self.report is not None and bool(self.report.skipped)

    @property
    def has_failed(self) -> bool:
        """Whether or not that was expected."""
        return self.has_failure or (self.is_skipped and hasattr(self.report, "wasxfail"))


class Reporter:
    """Register it after all other plugins: a check takes the fixtures' values from the test, so it
    has to follow their hooks."""

    def __init__(self, judge: Callable[[pytest.Item, Attempt], str]) -> None:
        self.judge = judge
        self.attempt = Attempt()
        self.fixture_values: dict[str, object] | None = None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Wrapper:
        report = (yield).get_result()
        if report.when == "setup":
            self.attempt = Attempt()
        attempt = self.attempt
        attempt.has_failure |= report.failed
        if report.skipped and call.excinfo:
            attempt.skips.append(call.excinfo.value)
        if report.when != "teardown":
            attempt.report, attempt.is_logged = report, False
            return
        self.attempt = Attempt()
        self.fixture_values = getattr(item, "funcargs", None)
        if problem := self.judge(item, attempt):
            blamed = report if attempt.is_logged or attempt.report is None else attempt.report
            blamed.outcome = "skipped" if hasattr(blamed, "wasxfail") else "failed"
            blamed.longrepr = f"decoygpu:\n{problem}"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.attempt.is_logged |= report is self.attempt.report

    def pytest_runtest_logfinish(self) -> None:
        self.fixture_values = None

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> object:
        """Holds the reports back until the check, so that a leak is the test's failure. Under a
        plugin that runs the test and logs as it goes, a leak is an error in the teardown."""
        if (result := self._offer_to_other_plugins(item, nextitem)) is not None:
            return result
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        reports = runner.runtestprotocol(item, log=False, nextitem=nextitem)
        with pytest.MonkeyPatch.context() as patch:
            if self.fixture_values is not None:  # as they are while pytest itself logs
                patch.setattr(item, "funcargs", self.fixture_values)
            for report in reports:
                item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def _offer_to_other_plugins(self, item: pytest.Item, nextitem: pytest.Item | None) -> object:
        """pluggy has no way to ask for the place just before pytest's own protocol."""
        hooks = item.config.hook.pytest_runtest_protocol.get_hookimpls()[::-1]
        plugins = [hook.plugin for hook in hooks]
        arguments = {"item": item, "nextitem": nextitem}
        for hook in hooks[plugins.index(self) + 1 : plugins.index(runner)]:
            if (result := hook.function(*(arguments[name] for name in hook.argnames))) is not None:
                return result
        return None
