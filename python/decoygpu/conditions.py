"""The faults, limits and scopes that code runs under. A `device` of None means all of them."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass

from decoygpu._library import call, device_number


@dataclass(frozen=True)
class Fault:
    rule: str

    @property
    def fired(self) -> int:
        return call("fired", self.rule)


def inject(rule: str) -> Fault:
    """Arms a rule as --fail does, such as "clCreateBuffer:3". Its calls count from now."""
    call("inject", rule)
    return Fault(rule)


def clear_faults() -> None:
    """Also mends lost devices and sticky errors."""
    call("clear_faults")


def _size(size: int) -> int:
    if not 0 <= size < 1 << 63:
        raise ValueError(f"{size} is not a number of bytes")
    return size


def set_memory_limit(size: int, device: int | None = None) -> None:
    call("set_memory_limit", device_number(device), _size(size))


def set_reserved_memory(size: int, device: int | None = None) -> None:
    """The part of the limit that "another process" has taken."""
    call("set_reserved_memory", device_number(device), _size(size))


def load_scenario(path: str | os.PathLike[str]) -> None:
    """Takes the file's devices, faults, suppressions and kernel mode."""
    call("load_scenario", os.fspath(path))


@contextlib.contextmanager
def scope(name: str) -> Iterator[None]:
    """Names a stretch of this thread's work. It works as a decorator too."""
    call("push_scope", name)
    try:
        yield
    finally:
        call("pop_scope")
