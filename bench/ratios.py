"""Measures decoygpu against bare pocl and any real GPU, and prints each ratio beside its target.

Usage: ratios.py PATH_OF_DECOYGPU [opencl] [sweep] [kernels] [cuda] [scale]
"""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROUNDS = 9
CHURN_ROUNDS = 31  # a launch mostly waits for the scheduler, whose times scatter widely
HERE = Path(__file__).resolve().parent
POCL_REGISTRATION = Path("/etc/OpenCL/vendors/pocl.icd")
CHURN_TARGETS = {
    "create_held": 1.7,
    "create_release": 1.7,
    "release_held": 1.7,
    "retain_release": 6.0,
    "set_arg": 3.0,
    "launch_and_wait": 1.1,
    "big_kernel": 1.05,
}
# Nanoseconds on an H100, for scale only, and the target as a share of a real driver's time.
CUDA_TARGETS = {
    "start": (210_000_000, 0.05),
    "alloc_free_4k": (2_440, 0.5),
    "alloc_free_64m": (109_000, 0.1),
    "event_create_destroy": (313, 1.2),
    "stream_create_destroy": (4_120, 0.2),
}
LEAKS = 1_000_000
FULL_SIZES = {
    "live": 1_000_000,
    "pairs": 10_000_000,
    "threads": 64,
    "children": 200,
    "leaks": LEAKS,
}
# Square growth would give 10. Data that outgrows the caches gives a little over 1.
LINEAR = 2

Rows = dict[str, float]


def build(name: str, *libraries: str) -> str:
    compiler = shlex.split(os.environ.get("CC", "cc"))
    subprocess.run([*compiler, "-O2", "-g", "-o", name, HERE / f"{name}.c", *libraries], check=True)
    return f"./{name}"


def run(command: list[str], status: int = 0) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(f"{shlex.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout


def printed_rows(command: list[str], status: int = 0) -> Rows:
    return {name: float(value) for name, value in map(str.split, run(command, status).splitlines())}


def wall_time(command: list[str], status: int = 0) -> Rows:
    start = time.perf_counter_ns()
    run(command, status)
    return {"wall": time.perf_counter_ns() - start}


def medians(*measures: Callable[[], Rows], count: int = ROUNDS) -> list[Rows]:
    """Takes the measures in turn, after one round that warms the caches."""
    rounds = [[measure() for measure in measures] for _ in range(count + 1)][1:]
    return [
        {name: statistics.median(rows[name] for rows in samples) for name in samples[0]}
        for samples in zip(*rounds)
    ]


def show(name: str, base: float, ours: float, target: float) -> None:
    verdict = "" if ours / base <= target else "  MISSED"
    print(f"{name:22} {base:14,.0f} {ours:14,.0f} {ours / base:7.2f} {target:7.2f}{verdict}")


def many_leaks(command: list[str]) -> Rows:
    start = time.perf_counter_ns()
    rows = printed_rows(command, status=23)
    return rows | {"report": time.perf_counter_ns() - start - rows["run"]}


def opencl(decoygpu: str) -> None:
    runner = [decoygpu, "run", "--"]
    churn, lister, leaker = (build(name, "-lOpenCL") for name in ("cl_churn", "cl_list", "cl_leak"))
    print(f"{'nanoseconds':22} {'bare pocl':>14} {'decoygpu':>14} {'ratio':>7} {'target':>7}")
    bare, ours = medians(
        lambda: printed_rows([churn]), lambda: printed_rows([*runner, churn]), count=CHURN_ROUNDS
    )
    for name, target in CHURN_TARGETS.items():
        show(name, bare[name], ours[name], target)
    bare, ours = medians(lambda: wall_time([lister]), lambda: wall_time([*runner, lister]))
    show("list_devices", bare["wall"], ours["wall"], 0.5)

    (rows,) = medians(lambda: many_leaks([decoygpu, "run", "--json", "out.json", leaker]))
    print(f"\n{'a million leaks':22} {'the run':>14} {'the report':>14}")
    show("nanoseconds", rows["run"], rows["report"], 3)
    print(f"ledger bytes per live object: {rows['ledger_bytes'] / LEAKS:.0f} (target 256)")


def sweep(decoygpu: str) -> None:
    program = build("cl_pipeline", "-lOpenCL")
    command = [decoygpu, "sweep", "--json", "sweep.json", program]
    plain, swept = medians(
        lambda: wall_time([decoygpu, "run", program]), lambda: wall_time(command)
    )
    points, jobs = (
        json.loads(Path("sweep.json").read_text())["points"],
        len(os.sched_getaffinity(0)),
    )
    print(f"\n{f'{points} points, {jobs} jobs':22} {'plain runs':>14} {'the sweep':>14}")
    show("nanoseconds", points * plain["wall"] / jobs, swept["wall"], 1.2)


def kernels(decoygpu: str) -> None:
    if not shutil.which("nvcc"):
        print("\nThe kernel rows need nvcc, which is not on the path.")
        return
    run(["nvcc", "-o", "cu_kernels", str(HERE / "cu_kernels.cu")])
    native, translated = [build("cl_kernels", "-lOpenCL")], [decoygpu, "run", "./cu_kernels"]
    bare, ours = medians(lambda: printed_rows(native), lambda: printed_rows(translated))
    print(f"\n{'nanoseconds':22} {'OpenCL C':>14} {'CUDA':>14}")
    for name in bare:
        show(name, bare[name], ours[name], 5)


def cuda_flags(decoygpu: str) -> list[str]:
    nvcc = shutil.which("nvcc")
    if not nvcc:
        print("\nThe CUDA rows need the toolkit's headers, and nvcc is not on the path.")
        return []
    headers = Path(nvcc).resolve().parent.parent / "include"
    return [f"-I{headers}", f"-L{Path(decoygpu).parent}/.libs", "-l:libcuda.so.1"]


def cuda(decoygpu: str) -> None:
    flags = cuda_flags(decoygpu)
    if not flags:
        return
    churn = build("cu_churn", *flags)
    measures = [lambda: printed_rows([decoygpu, "run", "--profile=h100", churn])]
    has_gpu = subprocess.run([churn], capture_output=True, check=False).returncode == 0
    if has_gpu:
        measures.append(lambda: printed_rows([churn]))
    ours, *real = medians(*measures)
    print(
        f"\n{'nanoseconds':22} {'this GPU' if has_gpu else 'H100, recorded':>14} {'decoygpu':>14}"
    )
    for name, (recorded, target) in CUDA_TARGETS.items():
        show(name, real[0][name] if has_gpu else recorded, ours[name], target)


def scale(decoygpu: str) -> None:
    for api, flags in {"OPENCL": ["-lOpenCL"], "CUDA": cuda_flags(decoygpu)}.items():
        if not flags:
            continue
        runner = [decoygpu, "run", build("scale", f"-D{api}", "-pthread", *flags)]
        print(f"\n{f'{api}, ns each':22} {'a tenth':>14} {'full size':>14}")
        for name, size in FULL_SIZES.items():
            sizes, status = (size // 10, size), 23 if name == "leaks" else 0
            tenth, full = medians(
                *(partial(wall_time, [*runner, name, str(count)], status) for count in sizes)
            )
            show(f"{size:,} {name}", tenth["wall"] / sizes[0], full["wall"] / size, LINEAR)


def main(decoygpu: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("pocl.icd").write_text(POCL_REGISTRATION.read_text())
        os.environ["OCL_ICD_VENDORS"] = folder
        for part in (opencl, sweep, kernels, cuda, scale):
            if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
                part(decoygpu)


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]))
