"""Drops the references to a test's objects that only pytest has, which would pass for leaks."""

from __future__ import annotations

import contextlib
import os
import sys
import weakref

import pytest

# These hold no GPU object, so a hook that runs later can still have them.
PLAIN = (str, bytes, int, float, os.PathLike, pytest.FixtureRequest)

# A unittest.TestCase, and the attributes that it had before its setUp.
CASE = pytest.StashKey[tuple["weakref.ref[object]", set[str]]]()


def note_case(item: pytest.Item) -> None:
    """Call it before the test runs: pytest 7 keeps the first case of a class until the last has
    ended, where the item no longer leads to it."""
    instance = _instance_of(item)
    if hasattr(instance, "_testMethodName"):
        item.stash[CASE] = weakref.ref(instance), set(vars(instance))


def drop_test(item: pytest.Item, exceptions: list[BaseException]) -> None:
    """Call it after the teardown, with the exceptions that skipped the test or a part of it. It
    empties that list."""
    values = getattr(item, "funcargs", None) or {}
    for name, value in values.items():
        if not issubclass(type(value), PLAIN):
            values[name] = None
    case, kept = item.stash.get(CASE, (None, set[str]()))
    attributes = getattr(case() if case else _instance_of(item), "__dict__", {})
    for name in attributes.keys() - kept:
        del attributes[name]
    while exceptions:
        _clear_frames(exceptions.pop())
    drop_leftovers(item.config)


def drop_leftovers(config: pytest.Config) -> None:
    """pytest keeps the last exception for a debugger, and the log records of the last phase."""
    for name in ("last_type", "last_value", "last_traceback", "last_exc"):
        vars(sys).pop(name, None)
    logging = config.pluginmanager.get_plugin("logging-plugin")
    if logging is not None:
        logging.caplog_handler.reset()
        logging.report_handler.reset()


def _instance_of(item: pytest.Item) -> object:
    return getattr(getattr(item, "_obj", None), "__self__", None)


def _clear_frames(exception: BaseException) -> None:
    """A plugin may keep an exception, and with it the variables of each frame that it left."""
    entry = exception.__traceback__
    while entry is not None:
        with contextlib.suppress(RuntimeError):  # the frame is still running
            entry.tb_frame.clear()
            _ = entry.tb_frame.f_locals  # before Python 3.13, a copy that only reading renews
        entry = entry.tb_next
