"""The package straight from python/, with no client but ctypes."""

import sys

import pytest
from harness import SOURCE


@pytest.mark.fast
def test_no_leaks_passes_a_freed_block_and_names_a_kept_one(installed):
    script = """import ctypes, decoygpu
runtime, block = ctypes.CDLL("libcudart.so.13"), ctypes.c_void_p()
def allocate(): runtime.cudaMalloc(ctypes.byref(block), ctypes.c_size_t(8))
with decoygpu.no_leaks(): allocate(); runtime.cudaFree(block)
with decoygpu.no_leaks(): allocate()"""
    command = ["decoygpu", "run", sys.executable, "-B", "-c", script]
    result = installed.execute(*command, env={"PYTHONPATH": str(SOURCE / "python")})
    traceback, _, message = result.text.partition("LeakError: ")
    assert "line 5, in <module>" in traceback
    assert "1 cuda.memory" in message
