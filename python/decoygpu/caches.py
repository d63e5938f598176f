"""Empties the caches and deferred frees that would pass for leaks."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from decoygpu.counts import live_count

Flush = TypeVar("Flush", bound=Callable[[], object])

_hooks: list[Callable[[], object]] = []


def register_flush(hook: Flush) -> Flush:
    """Adds a function that empties another cache before each check. It works as a decorator."""
    _hooks.append(hook)
    return hook


def _flush_pyopencl(tools: Any) -> None:
    tools.clear_first_arg_caches()
    gc.collect()
    pools = tuple(
        getattr(tools, name) for name in ("MemoryPool", "SVMPool") if hasattr(tools, name)
    )
    # Nothing lists the pools, and the collector tracks neither them nor what holds only them.
    found = gc.get_referents(*gc.get_objects())
    while found:
        untracked = [one for one in found if not gc.is_tracked(one)]
        for one in untracked:
            if issubclass(type(one), pools):
                one.free_held()
        found = gc.get_referents(*(one for one in untracked if type(one) in (tuple, dict)))


def _flush_numba(driver: Any) -> None:
    # Not through current_context(), which would make one.
    for device in driver.driver.devices.values():
        context = device.primary_context
        if context is not None:
            context.push()
            try:
                context.deallocations.clear()
                getattr(context.memory_manager, "deallocations", context.deallocations).clear()
            finally:
                context.pop()


def _flush_cupy(cupy: Any) -> None:
    if live_count("cuda.*"):
        for device in range(cupy.cuda.runtime.getDeviceCount()):
            with cupy.cuda.Device(device):
                cupy.get_default_memory_pool().free_all_blocks()
        cupy.get_default_pinned_memory_pool().free_all_blocks()


def _flush_torch(torch: Any) -> None:
    if torch.cuda.is_initialized():
        torch.cuda.empty_cache()
        getattr(torch._C, "_host_emptyCache", lambda: None)()


_LIBRARIES: dict[str, Callable[[Any], None]] = {
    "pyopencl.tools": _flush_pyopencl,
    "numba.cuda.cudadrv.driver": _flush_numba,
    "cupy": _flush_cupy,
    "torch": _flush_torch,
}


def flush_caches() -> None:
    """Collects garbage, then flushes the libraries that are already imported."""
    gc.collect()
    for hook in _hooks:
        hook()
        gc.collect()  # what it lets go of may land in a library's pool
    for name, flush in _LIBRARIES.items():
        if name in sys.modules:
            flush(sys.modules[name])
