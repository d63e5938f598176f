"""Finds the CUDA toolkits, and builds test programs with them. Without one, a test skips."""

import shutil
from pathlib import Path

import pytest
from harness import BUILD, SOURCE

FETCHED = SOURCE / "build/cuda"
LIBRARIES = BUILD / ".libs"


def fetched(path):
    if not (FETCHED / path).exists():
        flag = " --torch" if path.startswith("torch/") else ""
        pytest.skip(f"needs build/cuda/{path}; tools/need-cuda{flag} fetches it")
    return FETCHED / path


def nvcc():
    return Path(shutil.which("nvcc") or fetched("13/nvidia/cu13/bin/nvcc")).resolve()


def toolkit(version=13):
    return nvcc().parent.parent if version == 13 else fetched("12/nvidia/cuda_runtime")


def headers(version=13):
    extra = ["-I", fetched("12/nvidia/cuda_nvcc/include")] if version == 12 else []
    return ["-I", toolkit(version) / "include", *extra]


def nvml_header():
    return ["-I", fetched("nvml/nvidia/cu13/include")]


def link(name):
    return ["-L", LIBRARIES, f"-l:{name}"]


class CudaWorkshop:
    """Adds to a Workshop."""

    def __init__(self, shop):
        self.shop = shop

    def __getattr__(self, name):
        return getattr(self.shop, name)

    def c(self, body, before="", flags=(), version=13, **options):
        """A C program on the shared runtime, which is NVIDIA's when it is linked."""
        source = (
            f'#include "cuda_prelude.h"\n{before}\nint main(int argc, char **argv) {{\n{body}\n}}\n'
        )
        (runtime,) = toolkit(version).glob(f"lib/libcudart.so.{version}")
        flags = ["-g", *headers(version), *flags, runtime, *link("libcuda.so.1"), "-pthread"]
        return self.compile(source, flags=flags, **options)

    def nvcc(self, source, *flags, name="program"):
        return self.compile(source, name=name, suffix=".cu", flags=flags, compiler=[nvcc()])
