"""Runs other projects' OpenCL tests on bare pocl and on decoygpu, and compares what passes.

Usage: compare.py PATH_OF_DECOYGPU

These suites leak and misuse on purpose, so only their own verdicts count.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

POCL_REGISTRATION = Path("/etc/OpenCL/vendors/pocl.icd")
PYOPENCL_TESTS = Path("/usr/share/doc/python-pyopencl-doc/examples/test_wrapper.py")
DEBIAN_PYTHON = "/usr/bin/python3"
PACKAGES = "clinfo clpeak piglit python3-pyopencl python-pyopencl-doc python3-pytest"

Run = Callable[[list[str]], subprocess.CompletedProcess[str]]
Results = dict[str, bool]


def piglit_programs() -> list[Path]:
    return sorted(
        program
        for group in ("api", "custom")
        for program in Path("/usr/lib").glob(f"*/piglit/bin/cl-{group}-*")
    )


def piglit(run: Run, _folder: Path) -> Results:
    results = {}
    for program in piglit_programs():
        results[program.name] = False
        for line in run([str(program)]).stdout.splitlines():
            if line.startswith("PIGLIT: "):
                record = json.loads(line.removeprefix("PIGLIT: "), strict=False)
                results[program.name] |= record.get("result") == "pass"
    return results


def pyopencl(run: Run, folder: Path) -> Results:
    report = folder / "pyopencl.xml"
    report.unlink(missing_ok=True)
    options = ["-q", "-p", "no:cacheprovider", f"--junitxml={report}"]
    run([DEBIAN_PYTHON, "-B", "-m", "pytest", *options, str(PYOPENCL_TESTS)])
    results: Results = {}
    seen: dict[str, int] = {}
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else ():
        name = case.attrib["name"].partition("[")[0]  # the rest names the device
        seen[name] = seen.get(name, 0) + 1
        results[f"{name}#{seen[name]}"] = not any(
            child.tag in ("failure", "error", "skipped") for child in case
        )
    return results


def tools(run: Run, _folder: Path) -> Results:
    clinfo = run(["clinfo"]).stdout
    clpeak = run(["clpeak", "--global-bandwidth", "--transfer-bandwidth", "--kernel-latency"])
    return {
        "clinfo": "Max work group size" in clinfo and ": error " not in clinfo,
        "clpeak": "Kernel launch latency" in clpeak.stdout and "skipped" not in clpeak.stdout,
    }


def runner(prefix: list[str], folder: Path) -> Run:
    environment = os.environ | {"OCL_ICD_VENDORS": str(folder), "PYOPENCL_NO_CACHE": "1"}
    return lambda command: subprocess.run(
        prefix + command,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=1200,
        check=False,
    )


def main(decoygpu: str) -> int:
    if not (piglit_programs() and PYOPENCL_TESTS.exists() and POCL_REGISTRATION.exists()):
        print(f"the outside suites are missing; apt-get install {PACKAGES}", file=sys.stderr)
        return 1
    failed = False
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pocl.icd").write_text(POCL_REGISTRATION.read_text())
        for suite in (piglit, pyopencl, tools):
            bare = suite(runner([], folder), folder)
            ours = suite(runner([os.path.abspath(decoygpu), "run", "--"], folder), folder)
            lost = [test for test, passed in bare.items() if passed and not ours.get(test)]
            print(
                f"{suite.__name__}: of {len(bare)}, {sum(bare.values())} pass on pocl "
                f"and {sum(ours.values())} on decoygpu",
                flush=True,
            )
            for test in lost:
                print(f"  passes only on pocl: {test}")
            failed |= bool(lost) or not any(bare.values())
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
