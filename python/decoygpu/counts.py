"""Exact counts of objects, calls and memory. A `device` of None means all of them."""

from __future__ import annotations

from typing import NamedTuple

from decoygpu._library import call, device_number


class Counts(NamedTuple):
    created: int
    destroyed: int
    live: int
    peak_live: int
    live_bytes: int
    peak_bytes: int
    created_bytes: int


class Memory(NamedTuple):
    limit: int
    reserved: int
    used: int
    peak: int


def counts(kind: str, device: int | None = None) -> Counts:
    """For one kind, such as "cl.buffer"."""
    number = device_number(device)
    return Counts(*(call("count", field, kind, number) for field in range(len(Counts._fields))))


def live_count(kind: str = "*", device: int | None = None) -> int:
    """`kind` may be a glob."""
    return call("count", Counts._fields.index("live"), kind, device_number(device))


def call_count(name: str = "*") -> int:
    """`name` may be a glob, or a class such as "alloc"."""
    return call("call_count", name)


def memory(device: int = 0) -> Memory:
    return Memory(*(call("memory", field, device) for field in range(len(Memory._fields))))


def reset_peaks() -> None:
    """Starts the peaks again from the present counts. The plugin does so for each test."""
    call("reset_peaks")
