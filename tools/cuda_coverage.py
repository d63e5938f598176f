"""Prints docs/cuda-calls.md, from the call tables."""

import re
import subprocess
import textwrap
from pathlib import Path

TABLES = {
    "Driver": "cuda_driver_calls.def",
    "Runtime": "cuda_runtime_calls.def",
    "NVML": "nvml_calls.def",
}
STATES = ("Implemented", "Absent", "Unsupported")
HEAD = """\
# CUDA calls

`python3 tools/cuda_coverage.py > docs/cuda-calls.md` makes this page from the tables in `api/`.

Every call below is exported, with its versioned and per-thread forms. An *unsupported* call returns
"not supported" and is a finding, as are the driver's forms from before CUDA 3.2. An *absent* one is
a query that gets that answer from real cards too, and is no finding.
"""


def calls_by_state(table: str) -> dict[str, list[str]]:
    row = "-DENTRY_POINT(call, symbol, version, per_thread, kind, result, given, body)=@call body@"
    root = Path(__file__).resolve().parent.parent
    text = subprocess.check_output(["cpp", "-P", "-I.", row, f"api/{table}"], cwd=root, text=True)
    bodies: dict[str, set[str]] = {}
    for name, body in re.findall(r"@(\w+) ([^@]*)@", text):
        bodies.setdefault(name, set()).add(body)
    states = {
        frozenset({"entry_unsupported(NULL)"}): "Unsupported",
        frozenset({"NVML_ERROR_NOT_SUPPORTED"}): "Absent",
    }
    result: dict[str, list[str]] = {state: [] for state in STATES}
    for name in sorted(bodies):
        result[states.get(frozenset(bodies[name]), "Implemented")].append(name)
    return result


def main() -> None:
    apis = {api: calls_by_state(table) for api, table in TABLES.items()}
    print(HEAD)
    print("| API |", " | ".join(STATES), "|")
    print("|---|---|---|---|")
    for api, calls in apis.items():
        print(f"| {api} |", " | ".join(str(len(calls[state])) for state in STATES), "|")
    for api, calls in apis.items():
        for state, names in calls.items():
            if names:
                print(f"\n## {api}: {state.lower()}\n")
                print(textwrap.fill(", ".join(f"`{name}`" for name in names), 100))


if __name__ == "__main__":
    main()
