"""The probes in tests/fidelity, against what a real H100 answered."""

import pytest
from cuda_tools import headers, link, nvml_header, toolkit
from harness import TESTS

PROBES = TESTS / "fidelity"
H100 = ("--profile", "h100")


def recorded(name):
    return (PROBES / f"{name}.h100.txt").read_text()


def build(shop, name, *flags, version=13):
    flags = ["-w", "-I", PROBES, *headers(version), *flags, *link("libcuda.so.1"), "-pthread"]
    return shop.compile((PROBES / f"{name}.c").read_text(), flags=flags)


@pytest.mark.parametrize(
    "name",
    [
        "driver",
        "runtime",
        "contexts",
        "memory",
        "copies",
        "streams",
        "graphs",
        "modules",
        "sticky",
        "lifetimes",
    ],
)
def test_a_probe(shop, name):
    result = shop.run(build(shop, f"cuda_{name}", *link("libcudart.so.13")), *H100)
    assert result.out == recorded(f"cuda_{name}")
    assert result.report["unsupported"] == result.report["errors"] == []


@pytest.mark.parametrize("version", [12, 13])
@pytest.mark.parametrize("library", ["libcudart_static.a", "libcudart.so.1?"])
def test_each_runtime_static_and_shared(shop, version, library):
    (runtime,) = toolkit(version).glob(f"lib/{library}")
    program = build(shop, "cuda_versions", runtime, "-lstdc++", version=version)
    assert shop.run(program, *H100).out == recorded(f"cuda_versions{version}")


def test_a_program_that_nvcc_compiled(cuda):
    program = cuda.nvcc(
        (PROBES / "cuda_compiled.cu").read_text(), "-I", PROBES, *link("libcuda.so.1")
    )
    assert cuda.run(program, *H100).out == recorded("cuda_compiled")


def test_nvml(shop):
    program = build(shop, "nvml", *nvml_header(), *link("libnvidia-ml.so.1"))
    assert shop.run(program, *H100).out == recorded("nvml")


@pytest.mark.parametrize(
    ("probe", "case"), [("driver", "sticky_error"), ("sticky", "after_a_fault")]
)
def test_an_injected_kernel_fault_has_the_effects_of_a_real_one(shop, probe, case):
    fault = "--fail=cuLaunchKernel=illegal_address,effect=deferred"
    result = shop.run([build(shop, f"cuda_{probe}"), case], *H100, "--kernels=skip", fault)
    wanted = [line for line in recorded(f"cuda_{probe}").splitlines() if line.startswith(case)]
    assert result.out.splitlines() == wanted


def test_every_attribute_of_the_h100(cuda):
    listing = (PROBES / "h100-cuda-attributes.txt").read_text().splitlines()
    rows = [line.replace("(", " ").replace(")", " ").split() for line in listing if "(" in line]
    body = "".join(f"cudaDeviceGetAttribute(&argc, {row[1]}, 0); say(argc);" for row in rows)
    assert len(rows) > 100
    assert cuda.run(cuda.c(body), *H100).said == [int(row[-1]) for row in rows]
