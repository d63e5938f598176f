"""Leak assertions on decoygpu, a mock OpenCL and CUDA driver.

Importing this changes nothing. Its first use, or `attach()`, leads the process's GPU calls to the
mock driver, and must come before the first of them.
"""

from decoygpu._library import DecoygpuError, attach
from decoygpu.caches import flush_caches, register_flush
from decoygpu.conditions import (
    Fault,
    clear_faults,
    inject,
    load_scenario,
    scope,
    set_memory_limit,
    set_reserved_memory,
)
from decoygpu.counts import Counts, Memory, call_count, counts, live_count, memory, reset_peaks
from decoygpu.leaks import LeakError, Mark, assert_no_leaks, live_since, mark, no_leaks, suppress

__all__ = [
    "Counts",
    "DecoygpuError",
    "Fault",
    "LeakError",
    "Mark",
    "Memory",
    "assert_no_leaks",
    "attach",
    "call_count",
    "clear_faults",
    "counts",
    "flush_caches",
    "inject",
    "live_count",
    "live_since",
    "load_scenario",
    "mark",
    "memory",
    "no_leaks",
    "register_flush",
    "reset_peaks",
    "scope",
    "set_memory_limit",
    "set_reserved_memory",
    "suppress",
]
